version: 2

seeds:
  - name: maritime_identification_digits
    description: One row a MID, the three digits of an MMSI that the ITU allots to a flag. From the table in pyais.
    config: {tags: [traffic]}
    columns:
      - {name: mid, description: The three digits., data_tests: [unique]}
      - {name: flag, description: ISO alpha-3.}
  - name: ais_type_words
    description: One row a word that the Danish files give for a ship's type or cargo, with the AIS code that it stands for.
    config: {tags: [traffic]}
    columns:
      - {name: word, description: In lower case., data_tests: [unique]}
      - {name: code, description: The AIS code.}
