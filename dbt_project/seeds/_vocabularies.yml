seeds:
  - name: vocabulary
    description: >
      One row per wording that is matched as a whole.
      The field `any` holds the ways to write unknown, `yes_or_no` those to
      write an answer, and `vague` the catch-alls that never replace a more exact word.
    columns:
      - {name: field, description: '{{ doc("fusion_vocabulary_field") }}'}
      - {name: words, description: '{{ doc("fusion_words") }}'}
      - {name: state, description: '{{ doc("fusion_state") }}'}
      - {name: note, description: "Why, where that is not plain."}

  - name: keyword_rules
    description: One row per group of keywords, for wordings that the vocabulary lacks.
    columns:
      - {name: field, description: '{{ doc("fusion_vocabulary_field") }}'}
      - {name: priority, description: The lowest wins; within one the leftmost keyword in the words.}
      - {name: state, description: The declared state.}
      - {name: keywords, description: Words or phrases joined by |. A final * matches any ending.}

  - name: flags
    description: One row per flag state, with its ISO 3166 codes and usual names.
    data_tests: [{is_key: {arguments: {columns: [flag]}}}]
    columns:
      - {name: flag, description: '{{ doc("flag") }}'}
      - {name: alpha_2, description: The two-letter code.}
      - {name: names, description: "Names in plain words, joined by |."}
