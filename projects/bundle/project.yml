title: "The bundled model"
description: >
  `bundle` rebuilds everything in spacy_turkish_ner/pretrained, and `benchmarks` measures it.
  Relative paths start in this directory.

vars:
  data: "../../data"
  work_directory: "../../work"
  encoder: "FacebookAI/xlm-roberta-large"
  gpu_id: -1
  processes: 2
  workers: 0
  steps: 24000
  batch_words: 4000
  teacher_steps: 8000
  # Removes the quotes that weasel keeps on Windows.
  python: "python ../../scripts/unquote.py"

workflows:
  bundle: [convert, lexicon, table, teacher, label, student, install]
  bundle-gpu: [convert, lexicon, table, transformer-teacher, label, student, install]
  benchmarks: [peers, accuracy, speed]

commands:
  - name: convert
    help: "Convert the corpus of the news head"
    script:
      - >-
        ${vars.python} -m spacy_turkish_ner convert "${vars.data}/open/nakba-aa.conll"
        "${vars.work_directory}/corpus/nakba-train.spacy" --labels social
        --one-in 3 --held-out "${vars.work_directory}/corpus/nakba-test.spacy"
    deps: ["${vars.data}/open/nakba-aa.conll"]
    outputs: ["${vars.work_directory}/corpus/nakba-train.spacy"]

  - name: lexicon
    help: "Count words, train the suffix model, and install both"
    script:
      - ${vars.python} -m spacy_turkish_ner vectors count "${vars.data}/raw/tr" -o "${vars.work_directory}/vectors/counts"
      - ${vars.python} install_bundle.py lexicon "${vars.work_directory}/vectors/counts/lexicon"
      - ${vars.python} train_suffix_model.py "${vars.work_directory}/vectors/counts" "${vars.work_directory}/suffixes"
      - ${vars.python} install_bundle.py suffixes "${vars.work_directory}/suffixes"
    deps: ["${vars.data}/raw/tr"]
    outputs: ["${vars.work_directory}/vectors/counts", "${vars.work_directory}/suffixes"]

  - name: table
    help: "Fit one int8 table to fastText, the encoder's sub-word table and capitalization counts"
    script:
      - >-
        ${vars.python} -m spacy_turkish_ner vectors train fasttext "${vars.data}/raw/tr"
        --width 100 --epochs 3 -o "${vars.work_directory}/vectors/bundle-fasttext"
      - >-
        ${vars.python} -m spacy_turkish_ner vectors pieces "${vars.encoder}"
        --width 128 -o "${vars.work_directory}/vectors/bundle-pieces"
      - >-
        ${vars.python} -m spacy_turkish_ner vectors compress "${vars.work_directory}/vectors/bundle-fasttext"
        "${vars.work_directory}/vectors/bundle-pieces=0.8" "${vars.work_directory}/vectors/counts/capitals=0.5"
        --counts "${vars.work_directory}/vectors/counts" --megabytes 48 --width 96 -o "${vars.work_directory}/vectors/table"
    deps: ["${vars.work_directory}/vectors/counts"]
    outputs: ["${vars.work_directory}/vectors/table", "${vars.work_directory}/vectors/bundle-fasttext"]

  - name: teacher
    help: "Train a wide BiLSTM-CRF on the labelled corpora"
    script:
      - >-
        ${vars.python} train_model.py "${vars.data}" "${vars.work_directory}" "${vars.work_directory}/teacher"
        --steps ${vars.teacher_steps} --batch-words 2000 --learn-rate 0.003 --gpu-id ${vars.gpu_id} --training.dropout 0.2
        --components.ner.model.context.hidden 160 --components.ner.model.shared_width 160
        --components.ner.model.encoder.width 320 --components.ner.model.encoder.inner.hide 0.1
        --components.ner.model.encoder.inner.parts.table.trainable false
    deps: ["${vars.work_directory}/vectors/table", "${vars.work_directory}/corpus/nakba-train.spacy", "${vars.data}/social"]
    outputs: ["${vars.work_directory}/teacher"]

  - name: transformer-teacher
    help: "Fine-tune the encoder on the labelled corpora; needs a GPU"
    script:
      - >-
        ${vars.python} -m spacy_turkish_ner teacher "${vars.encoder}"
        "${vars.data}/social/train.jsonl" "${vars.data}/social/train-uncertain.jsonl" "${vars.data}/social/train-novel.jsonl"
        "${vars.data}/documents/train.jsonl" "${vars.data}/documents/train.jsonl"
        "${vars.data}/written/train.jsonl" "${vars.data}/written/train.jsonl"
        --epochs 3 --learn-rate 4e-5 --batch-words 3000 --noise-rate 0.3 --gpu-id ${vars.gpu_id} -o "${vars.work_directory}/teacher"
    deps: ["${vars.data}/social"]
    outputs: ["${vars.work_directory}/teacher"]

  - name: label
    help: "The teacher labels all raw text"
    script:
      - >-
        ${vars.python} label_text.py "${vars.data}/raw/tr" "${vars.work_directory}/teacher" "${vars.work_directory}/silver"
        --processes ${vars.processes} --gpu-id ${vars.gpu_id}
    deps: ["${vars.data}/raw/tr", "${vars.work_directory}/teacher"]
    outputs: ["${vars.work_directory}/silver"]

  - name: student
    help: "Train the narrow model and its table on the corpora and the teacher's labels, and calibrate it"
    script:
      - >-
        ${vars.python} train_model.py "${vars.data}" "${vars.work_directory}" "${vars.work_directory}/student"
        --silver "${vars.work_directory}/silver" --corpus-weight 2.5 --steps ${vars.steps} --batch-words ${vars.batch_words}
        --workers ${vars.workers} --gpu-id ${vars.gpu_id}
    deps: ["../../configs/student.cfg", "${vars.work_directory}/silver", "${vars.work_directory}/vectors/table"]
    outputs: ["${vars.work_directory}/student"]

  - name: install
    help: "Copy the student into the package"
    script:
      - ${vars.python} install_bundle.py turkish_ner "${vars.work_directory}/student/ner"

  - name: peers
    help: "Train spaCy's ner: briefly for speed, and to convergence for accuracy"
    script:
      - ${vars.python} ../../benchmarks/peers.py "${vars.data}" "${vars.work_directory}"
    deps: ["${vars.work_directory}/vectors/bundle-fasttext"]
    outputs: ["${vars.work_directory}/peers"]

  - name: accuracy
    help: "The model card's scores"
    script:
      - ${vars.python} ../../benchmarks/accuracy.py test "${vars.data}" "${vars.work_directory}"
      - ${vars.python} ../../benchmarks/base_names.py "${vars.data}/social/test.jsonl"

  - name: speed
    help: "Speed and memory; needs a quiet machine"
    script:
      - ${vars.python} ../../benchmarks/speed.py "${vars.data}" "${vars.work_directory}"
      - ${vars.python} ../../benchmarks/scaling.py "${vars.data}"
      - ${vars.python} ../../benchmarks/installation.py "${vars.data}"
