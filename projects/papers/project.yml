title: "The papers' tables"
description: >
  Trains and scores each row of docs/papers.md whose data is present, and lists the other rows with
  the source of their data. Relative paths start in this directory.

vars:
  data: "../../data"
  work_directory: "../../work"
  row: "milliyet window"

assets:
  - dest: "${vars.data}/open/nakba-aa.conll"
    description: "NakbaTR, Turkish news (Apache-2.0)"
    url: "https://raw.githubusercontent.com/sb-b/NakbaTR/a3640b6a5239d9deb47412e4793adb029efc0145/AA_section-Nakba_narratives.txt"
    checksum: "ddf38ec78406a957cd6256520d3825ac"
  - dest: "${vars.data}/open/wikiner-train.conll"
    description: "Turkish WikiNER (Altınok 2023; CC BY-SA 4.0)"
    url: "https://raw.githubusercontent.com/turkish-nlp-suite/Turkish-Wiki-NER-Dataset/34b6e73268e29605b0d9f4914226853e7c325a61/Turkish-Wiki-NER-Dataset/train.conll"
    checksum: "1c4112599e9e99d5e6c1fc85262f8d9a"
  - dest: "${vars.data}/open/wikiner-dev.conll"
    description: "Turkish WikiNER (Altınok 2023; CC BY-SA 4.0)"
    url: "https://raw.githubusercontent.com/turkish-nlp-suite/Turkish-Wiki-NER-Dataset/34b6e73268e29605b0d9f4914226853e7c325a61/Turkish-Wiki-NER-Dataset/dev.conll"
    checksum: "c9888379a4cb910bfcf55a8ef2cd535c"
  - dest: "${vars.data}/open/wikiner-test.conll"
    description: "Turkish WikiNER (Altınok 2023; CC BY-SA 4.0)"
    url: "https://raw.githubusercontent.com/turkish-nlp-suite/Turkish-Wiki-NER-Dataset/34b6e73268e29605b0d9f4914226853e7c325a61/Turkish-Wiki-NER-Dataset/test.conll"
    checksum: "aad8ca25f4f5d91f301d1ebb91f6bae5"
  - dest: "${vars.data}/open/wnut17-train.conll"
    description: "WNUT'17 (Derczynski et al. 2017; CC BY 4.0)"
    url: "https://raw.githubusercontent.com/leondz/emerging_entities_17/e52a2d2a71ac1a051ca2d532eef28653c5c02603/wnut17train.conll"
    checksum: "c213127d9438fb2c64fe0fabe8644489"
  - dest: "${vars.data}/open/wnut17-dev.conll"
    description: "WNUT'17 (Derczynski et al. 2017; CC BY 4.0)"
    url: "https://raw.githubusercontent.com/leondz/emerging_entities_17/e52a2d2a71ac1a051ca2d532eef28653c5c02603/emerging.dev.conll"
    checksum: "29ad3845ac26a060fa3eecce3eb6c0fb"
  - dest: "${vars.data}/open/wnut17-test.conll"
    description: "WNUT'17 (Derczynski et al. 2017; CC BY 4.0)"
    url: "https://raw.githubusercontent.com/leondz/emerging_entities_17/e52a2d2a71ac1a051ca2d532eef28653c5c02603/emerging.test.annotated"
    checksum: "811aac4001facfa08a1b56ee0a9c094a"
  - dest: "${vars.data}/open/ritter.conll"
    description: "English tweets (Ritter et al. 2011; repository GPL-3.0)"
    url: "https://raw.githubusercontent.com/aritter/twitter_nlp/65f3d77134c40d920db8d431c5c6faef1c051c94/data/annotated/ner.txt"
    checksum: "2ce3a74d75576d1719a1b1d1f6779a36"
  - dest: "${vars.data}/open/wnut16-test.conll"
    description: "WNUT'16 (Strauss et al. 2016; repository GPL-3.0)"
    url: "https://raw.githubusercontent.com/aritter/twitter_nlp/65f3d77134c40d920db8d431c5c6faef1c051c94/data/annotated/wnut16/data/test"
    checksum: "a01ac189cc4f120c62c360253439dbee"

workflows:
  papers: [papers-turkish, papers-english, papers-best]

# No command has `deps` or `outputs`: the data is optional, and papers.py skips each finished row
# and fold by itself.
commands:
  - name: download
    help: "Fetch the open corpora into the data directory, and verify their checksums"
    script:
      - python ../../scripts/unquote.py -m spacy project assets . --vars.data "${vars.data}"
      - python ../../scripts/unquote.py ../../scripts/verify_assets.py --vars.data "${vars.data}"

  - name: papers-turkish
    help: "The papers' Turkish rows, and the vector scores"
    script:
      - >-
        python ../../scripts/unquote.py ../../benchmarks/papers.py
        "${vars.data}" "${vars.work_directory}" vectors "itu *" "milliyet *"

  - name: papers-english
    help: "The papers' English rows"
    script:
      - >-
        python ../../scripts/unquote.py ../../benchmarks/papers.py
        "${vars.data}" "${vars.work_directory}" "wnut *" "conll*"

  - name: papers-best
    help: "Our best config on each benchmark"
    script:
      - >-
        python ../../scripts/unquote.py ../../benchmarks/papers.py
        "${vars.data}" "${vars.work_directory}" "best *"

  - name: row
    help: "One row, with the table's schedule"
    script:
      - >-
        python ../../scripts/unquote.py ../../benchmarks/papers.py
        "${vars.data}" "${vars.work_directory}" "${vars.row}"
