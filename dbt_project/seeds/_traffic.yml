version: 2

seeds:
  - name: maritime_identification_digits
    description: One row a MID, the three digits of an MMSI that the ITU allots to a flag. From the table in pyais.
    config: {tags: [traffic]}
    columns:
      - {name: mid, description: The three digits., data_tests: [unique]}
      - {name: flag, description: ISO alpha-3.}
  - name: open_registers
    description: >
      One row a flag of convenience, as the International Transport Workers' Federation listed them in September 2026.
      The second registers of France, Germany, Madeira and Zanzibar are left out, as the flag alone does not tell them.
    columns:
      - {name: flag, description: ISO alpha-3., data_tests: [unique]}
      - {name: country, description: Its name.}
  - name: ais_type_words
    description: One row a word that the Danish files give for a ship's type or cargo, with the AIS code that it stands for.
    config: {tags: [traffic]}
    columns:
      - {name: word, description: In lower case., data_tests: [unique]}
      - {name: code, description: The AIS code.}
