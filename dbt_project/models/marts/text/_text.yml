version: 2

models:
  - name: fct_reports
    description: One row an investigation report, with the accident that it is about.
    config: {contract: {enforced: true}}
    columns:
      - {name: delivery, data_type: varchar, description: '{{ doc("delivery") }}', data_tests: [unique, not_null]}
      - {name: file_name, data_type: varchar, description: The report's file.}
      - {name: accident_id, data_type: varchar, description: '{{ doc("document_accident") }}'}
      - {name: link_method, data_type: varchar, description: "reference, imo_and_date, name_and_date, ambiguous or unlinked."}
      - {name: occurred_on, data_type: date, description: '{{ doc("document_date") }}'}
      - {name: summary, data_type: varchar, description: '{{ doc("report_summary") }}'}
      - {name: has_conclusions, data_type: boolean, description: "False if none were found, so that it gives no factors; NULL for a short narrative."}
      - {name: unread, data_type: varchar, description: "Why it gives no findings: scanned, not English, or nothing on its own accident."}
      - {name: copy_of, data_type: varchar, description: "The report that this unlinked one repeats; it then gives no findings of its own."}

  - name: fct_report_conclusions
    description: One row a statement among the conclusions of a report.
    data_tests: [{is_key: {arguments: {columns: [delivery, position]}}}]
    config: {contract: {enforced: true}}
    columns:
      - {name: accident_id, data_type: varchar, description: '{{ doc("document_accident") }}'}
      - {name: delivery, data_type: varchar, description: '{{ doc("delivery") }}'}
      - {name: file_name, data_type: varchar, description: The report's file.}
      - {name: position, data_type: integer, description: "Its place among the conclusions, from 1."}
      - {name: kind, data_type: varchar, description: '{{ doc("conclusion_kind") }}'}
      - {name: statement, data_type: varchar, description: The board's words.}
      - {name: factors, data_type: "varchar[]", description: The report's factors that it cites.}

  - name: fct_text_evidence
    description: One row a sentence of a narrative or report, and a factor that it names.
    config: {contract: {enforced: true}}
    columns:
      - {name: document_id, data_type: varchar, description: '{{ doc("document_id") }}'}
      - {name: accident_id, data_type: varchar, description: '{{ doc("document_accident") }}'}
      - {name: source, data_type: varchar, description: '{{ doc("document_source") }}'}
      - {name: reference, data_type: varchar, description: '{{ doc("document_reference") }}'}
      - {name: position, data_type: integer, description: "Its place among the text's evidence, from 1."}
      - {name: factor, data_type: varchar, description: The variable.}
      - {name: role, data_type: varchar, description: '{{ doc("evidence_role") }}'}
      - {name: sentence, data_type: varchar, description: The sentence.}
      - {name: words, data_type: varchar, description: The words in it that name the factor.}
      - {name: words_start, data_type: integer, description: '{{ doc("words_start") }}'}
      - {name: words_end, data_type: integer, description: Where they end.}
      - {name: hedged, data_type: boolean, description: '{{ doc("hedged") }}'}

  - name: fct_text_factors
    description: One row a text and a factor on which it gives a state, with the sentence behind it.
    config: {contract: {enforced: true}}
    columns:
      - {name: document_id, data_type: varchar, description: '{{ doc("document_id") }}'}
      - {name: accident_id, data_type: varchar, description: '{{ doc("document_accident") }}'}
      - {name: source, data_type: varchar, description: '{{ doc("document_source") }}'}
      - {name: reference, data_type: varchar, description: '{{ doc("document_reference") }}'}
      - {name: factor, data_type: varchar, description: The variable.}
      - {name: state, data_type: varchar, description: cited or not_cited., data_tests: [not_null]}
      - {name: sentence, data_type: varchar, description: "The first sentence that cites it, or else denies it."}

  - name: fct_causal_relations
    description: One row a stated cause and effect in a document, and a pair of variables that its ends name.
    config: {contract: {enforced: true}}
    columns:
      - {name: document_id, data_type: varchar, description: '{{ doc("document_id") }}', data_tests: [not_null]}
      - {name: accident_id, data_type: varchar, description: '{{ doc("document_accident") }}'}
      - {name: source, data_type: varchar, description: '{{ doc("document_source") }}'}
      - {name: reference, data_type: varchar, description: '{{ doc("document_reference") }}'}
      - {name: occurred_on, data_type: date, description: '{{ doc("document_date") }}'}
      - {name: sentence, data_type: varchar, description: '{{ doc("relation_sentence") }}'}
      - {name: cause, data_type: varchar, description: '{{ doc("cause") }}'}
      - {name: effect, data_type: varchar, description: '{{ doc("effect") }}'}
      - {name: cue, data_type: varchar, description: '{{ doc("cue") }}'}
      - {name: cause_node, data_type: varchar, description: '{{ doc("relation_node") }}'}
      - {name: effect_node, data_type: varchar, description: '{{ doc("relation_node") }}'}
      - {name: hedged, data_type: boolean, description: '{{ doc("hedged") }}'}

  - name: fct_text_mentions
    description: One row a document and a variable that it mentions, in a relation or not.
    config: {contract: {enforced: true}}
    columns:
      - {name: document_id, data_type: varchar, description: '{{ doc("document_id") }}'}
      - {name: accident_id, data_type: varchar, description: '{{ doc("document_accident") }}'}
      - {name: occurred_on, data_type: date, description: '{{ doc("document_date") }}'}
      - {name: node, data_type: varchar, description: The variable., data_tests: [not_null]}
