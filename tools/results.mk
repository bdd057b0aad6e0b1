# The measurements behind docs/results.md and the Results tab: make result-NAME, or make results.
# They read the corpora in EDITKSUM_DATA. Each rewrites assets/results/NAME.jsonl and the docs' tables.
test_split = $(EDITKSUM_DATA)/$(1).test.jsonl.gz
CNNDM := $(call test_split,en/cnndm)
GIGAWORD := $(call test_split,en/gigaword)
KOREAN_NEWS := $(call test_split,ko/news)

news := evaluate build/cnndm.test.jsonl --models en-news,candidate --probes
rewrite := evaluate $(CNNDM) --models en-rewrite --unedited
unchecked := evaluate $(CNNDM) --models en-rewrite --no-check --rows 100
cased := evaluate $(call test_split,en/cnn_cased) --models en-rewrite,en-news
abstracts := evaluate $(call test_split,en/scitldr) --models en-news --words 20 --rows 200
compress := evaluate $(call test_split,en/googlecomp) --models en-compress --start keywords,ranked --baseline first-10
headline := evaluate $(GIGAWORD) --models en-headline --start keywords,ranked --baseline first-10
headline-paper := evaluate $(GIGAWORD) --models en-headline-paper --baseline first-10 --unedited
keywords := evaluate $(GIGAWORD) --models build/headline-from-keywords --baseline build/headline-from-empty
ko-news := evaluate $(KOREAN_NEWS) --models ko-base,ko-paper,ko-law --words 19 --baseline first-19 --rows 120
ko-paper := evaluate $(call test_split,ko/paper) --models ko-paper,ko-base,ko-law --words 8 --baseline first-8
ko-law := evaluate $(call test_split,ko/law) --models ko-law,ko-base,ko-paper --words 60 --baseline first-60 \
	--rows 50
starts := evaluate $(CNNDM) --models en-news --start keywords,ranked,shuffled,empty,random,source --rows 200
selection := evaluate $(CNNDM) --models en-news --top-n 5,10,20,40,60,80 --threshold 0.02,0.05,0.1,0.2,0.3 --rows 200
keybertscore := evaluate $(KOREAN_NEWS) --models ko-base,ko-paper,ko-law,reference --baseline ko-base --words 19 --rows 100 \
	--metrics keybertscore,coverage,rouge,bleu,bertscore
speed := bench $(CNNDM) --model en-rewrite --peers en-news,google-t5/t5-small,google-t5/t5-small:int8,bart,bart:int8 \
	--rows 10

RESULTS := news rewrite unchecked cased abstracts compress headline headline-paper keywords \
	ko-news ko-paper ko-law starts selection keybertscore speed

# These run as a user's would, in int8. The others are in float32, which every CPU repeats.
IN_INT8 := cased rewrite unchecked headline-paper speed ko-news ko-paper ko-law keybertscore

.PHONY: results
results: $(RESULTS:%=result-%)

# Rows that were left out make evaluate exit with 1, so the output is the test of success.
result-%: install
	@mkdir -p build
	EDITKSUM_PRECISION=$(if $(filter $*,$(IN_INT8)),auto,float32) \
		$(BIN)/editksum $($*) --json > build/$*.jsonl || test -s build/$*.jsonl
	mv build/$*.jsonl assets/results/
	$(BIN)/python -m tools.results

result-speed: export OMP_NUM_THREADS := 1
result-news: build/cnndm.test.jsonl
result-keywords: build/headline-from-empty/.trained build/headline-from-keywords/.trained

# The corpus carries bart-large-cnn's published summaries, which are scored as its candidates.
build/cnndm.test.jsonl:
	@mkdir -p build
	gzip -dc $(CNNDM) > $@.whole && sed 's/, "bart": /, "candidate": /' $@.whole > $@ && rm $@.whole

build/%/.trained: recipes/%.toml | install
	$(BIN)/editksum train $< --out $(@D)
	touch $@
