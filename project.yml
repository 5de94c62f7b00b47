title: "Turkish NER for social media"
description: >
  `open` adapts the bundled model to your tweets, with open news and Wikipedia corpora as the
  source. `all` trains a new model on your corpora and vectors. Both end with a wheel in dist/, and
  use the sample in assets/ by default. See docs/workflows.md.

vars:
  train: "assets/tweets-train.jsonl"
  dev: "assets/tweets-dev.jsonl"
  test: "assets/tweets-test.jsonl"
  news: "assets/news.txt"
  convert_options: "--labels social"
  # Arguments of `spacy-turkish-ner vectors`, such as "load cc.tr.300.bin".
  vectors: "train word2vec assets/raw.txt --width 32 --min-count 1"
  steps: 300
  output_directory: "work/sample"
  version: "0.1.0"
  gpu_id: -1

assets:
  - dest: "assets/downloads/nakba-aa.conll"
    description: "NakbaTR, Turkish news (Apache-2.0)"
    url: "https://raw.githubusercontent.com/sb-b/NakbaTR/a3640b6a5239d9deb47412e4793adb029efc0145/AA_section-Nakba_narratives.txt"
    checksum: "ddf38ec78406a957cd6256520d3825ac"
  - dest: "assets/downloads/wikiner-train.conll"
    description: "Turkish WikiNER (Altınok 2023; CC BY-SA 4.0)"
    url: "https://raw.githubusercontent.com/turkish-nlp-suite/Turkish-Wiki-NER-Dataset/34b6e73268e29605b0d9f4914226853e7c325a61/Turkish-Wiki-NER-Dataset/train.conll"
    checksum: "1c4112599e9e99d5e6c1fc85262f8d9a"

workflows:
  open: [download, convert, transfer, evaluate, package]
  all: [convert, vectors, train, evaluate, package]

# Paths are quoted because they may have spaces. On Windows, weasel passes the quotes on, and
# scripts/unquote.py removes them.
commands:
  - name: download
    help: "Fetch the open corpora, verify their checksums, and convert them to work/open"
    script:
      - python -m spacy project assets
      - python scripts/verify_assets.py
      - >-
        python -m spacy_turkish_ner convert assets/downloads/nakba-aa.conll work/open/nakba.spacy
        --labels social --keep PERSON,LOC,ORG
      - >-
        python -m spacy_turkish_ner convert assets/downloads/wikiner-train.conll work/open/wikiner.spacy
        --labels social --keep PERSON,LOC,ORG
    outputs: ["assets/downloads", "work/open"]

  - name: convert
    help: "Convert your corpora to DocBin"
    script:
      - >-
        python scripts/unquote.py -m spacy_turkish_ner convert "${vars.train}"
        "${vars.output_directory}/corpus/train.spacy" ${vars.convert_options}
      - >-
        python scripts/unquote.py -m spacy_turkish_ner convert "${vars.dev}"
        "${vars.output_directory}/corpus/dev.spacy" ${vars.convert_options}
      - >-
        python scripts/unquote.py -m spacy_turkish_ner convert "${vars.test}"
        "${vars.output_directory}/corpus/test.spacy" ${vars.convert_options}
      - >-
        python scripts/unquote.py -m spacy_turkish_ner convert "${vars.news}"
        "${vars.output_directory}/corpus/news.spacy" ${vars.convert_options}
    # Without the slashes, weasel joins bare variables into one path.
    deps: ["${vars.train}/", "${vars.dev}/", "${vars.test}/", "${vars.news}/"]
    outputs: ["${vars.output_directory}/corpus"]

  - name: vectors
    help: "Train or load word vectors"
    script:
      - python scripts/unquote.py scripts/update_vectors.py "${vars.output_directory}/vectors" ${vars.vectors}
    # The dependencies are the files that `vars.vectors` names, so the script tracks them.
    no_skip: true
    outputs: ["${vars.output_directory}/vectors"]

  - name: train
    help: "Train a new model on your vectors: one head for news, one for tweets"
    script:
      - >-
        python scripts/unquote.py -m spacy train configs/student.cfg
        -o "${vars.output_directory}" --gpu-id ${vars.gpu_id}
        --paths.train "${vars.output_directory}/corpus/train.spacy"
        --paths.dev "${vars.output_directory}/corpus/dev.spacy"
        --paths.news "${vars.output_directory}/corpus/news.spacy"
        --paths.table "${vars.output_directory}/vectors"
        --training.max_steps ${vars.steps} --training.eval_frequency 100 --training.dropout 0.3
    deps: ["configs/student.cfg", "${vars.output_directory}/corpus", "${vars.output_directory}/vectors"]
    outputs: ["${vars.output_directory}/model-best"]

  - name: transfer
    help: "Train the bundled model further: one head for the open corpora, one for tweets"
    script:
      - >-
        python scripts/unquote.py -m spacy train configs/transfer.cfg
        -o "${vars.output_directory}" --gpu-id ${vars.gpu_id}
        --paths.train "${vars.output_directory}/corpus/train.spacy"
        --paths.dev "${vars.output_directory}/corpus/dev.spacy"
        --paths.source work/open --training.max_steps ${vars.steps}
    deps: ["configs/transfer.cfg", "spacy_turkish_ner/pretrained", "${vars.output_directory}/corpus", "work/open"]
    outputs: ["${vars.output_directory}/model-best"]

  - name: evaluate
    help: "Score the model on the test set"
    script:
      - >-
        python scripts/unquote.py -m spacy benchmark accuracy "${vars.output_directory}/model-best"
        "${vars.output_directory}/corpus/test.spacy" -o "${vars.output_directory}/scores.json"
    deps: ["${vars.output_directory}/model-best", "${vars.output_directory}/corpus/test.spacy"]
    outputs: ["${vars.output_directory}/scores.json"]

  - name: package
    help: "Build the wheel tr_ner_social from the trained model"
    script:
      - python scripts/unquote.py scripts/package_model.py "${vars.output_directory}/model-best" ${vars.version} dist
    deps: ["${vars.output_directory}/model-best"]
    outputs: ["dist/tr_ner_social-${vars.version}-py3-none-any.whl"]

  - name: package-bundled
    help: "Build the wheel tr_ner_social from the bundled model"
    script:
      - python scripts/package_model.py bundled ${vars.version} dist
    deps: ["spacy_turkish_ner/pretrained"]
    outputs: ["dist/tr_ner_social-${vars.version}-py3-none-any.whl"]
