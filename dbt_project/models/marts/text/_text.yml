version: 2

models:
  - name: fct_reports
    description: One row an investigation report, with the accident that it is about.
    columns:
      - {name: delivery, description: '{{ doc("delivery") }}', data_tests: [unique, not_null]}
      - {name: file_name, description: The report's file.}
      - {name: accident_id, description: '{{ doc("document_accident") }}'}
      - {name: link_method, description: "reference, imo_and_date, name_and_date, ambiguous or unlinked."}
      - {name: occurred_on, description: '{{ doc("document_date") }}'}
      - {name: unread, description: "Why it gives no findings: scanned, not English, or nothing on its own accident."}
      - {name: copy_of, description: "The report that this unlinked one repeats; it then gives no findings of its own."}

  - name: fct_text_factors
    description: One row a text and a factor on which it gives a state, with the sentence behind it.
    columns:
      - {name: document_id, description: '{{ doc("document_id") }}'}
      - {name: accident_id, description: '{{ doc("document_accident") }}'}
      - {name: source, description: '{{ doc("document_source") }}'}
      - {name: reference, description: '{{ doc("document_reference") }}'}
      - {name: factor, description: The variable.}
      - {name: state, description: cited or not_cited., data_tests: [not_null]}
      - {name: sentence, description: "The first sentence that cites it, or else denies it."}

  - name: fct_causal_relations
    description: One row a stated cause and effect in a document, and a pair of variables that its ends name.
    columns:
      - {name: document_id, description: '{{ doc("document_id") }}', data_tests: [not_null]}
      - {name: accident_id, description: '{{ doc("document_accident") }}'}
      - {name: source, description: '{{ doc("document_source") }}'}
      - {name: reference, description: '{{ doc("document_reference") }}'}
      - {name: occurred_on, description: '{{ doc("document_date") }}'}
      - {name: sentence, description: '{{ doc("relation_sentence") }}'}
      - {name: cause, description: '{{ doc("cause") }}'}
      - {name: effect, description: '{{ doc("effect") }}'}
      - {name: cue, description: '{{ doc("cue") }}'}
      - {name: cause_node, description: '{{ doc("relation_node") }}'}
      - {name: effect_node, description: '{{ doc("relation_node") }}'}
      - {name: hedged, description: '{{ doc("hedged") }}'}

  - name: fct_text_mentions
    description: One row a document and a variable that it mentions, in a relation or not.
    columns:
      - {name: document_id, description: '{{ doc("document_id") }}'}
      - {name: accident_id, description: '{{ doc("document_accident") }}'}
      - {name: occurred_on, description: '{{ doc("document_date") }}'}
      - {name: node, description: The variable., data_tests: [not_null]}
