sources:
  - name: derived
    schema: derived
    tables:
      - name: user_corrections
        description: One row per line of the home's corrections.csv, checked and in the warehouse's spelling.
        columns:
          - {name: line, data_type: bigint, description: '{{ doc("fusion_line") }}'}
          - {name: record, data_type: varchar, description: "A reference, alone or as source:reference."}
          - {name: ship, data_type: varchar, description: A ship's name or IMO number; NULL for the subject ship.}
          - {name: field, data_type: varchar, description: "The field to set, or exclude, same_as or different_from."}
          - {name: is_about_ship, data_type: boolean, description: Whether the field belongs to a ship.}
          - {name: value, data_type: varchar, description: The new value; NULL makes it unknown.}
          - {name: reason, data_type: varchar, description: The analyst's reason.}

      - name: user_vocabulary
        description: One row per term of the files in the home's vocabularies folder.
        columns:
          - {name: file_name, data_type: varchar, description: The file that holds the term.}
          - {name: field, data_type: varchar, description: '{{ doc("fusion_vocabulary_field") }}'}
          - {name: words, data_type: varchar, description: '{{ doc("fusion_words") }}'}
          - {name: state, data_type: varchar, description: '{{ doc("fusion_state") }}'}
          - {name: is_keyword, data_type: boolean, description: '{{ doc("fusion_is_keyword") }}'}

      - name: variables
        description: One row per variable of dbt_project/variables.toml and of the home's variables.toml.
        columns:
          - {name: position, data_type: bigint, description: Its place in the declarations.}
          - {name: name, data_type: varchar, description: The variable.}
          - {name: kind, data_type: varchar, description: "category, number, or name for the flag."}
          - {name: built_in, data_type: boolean, description: Whether Highsea declares it.}
          - {name: own, data_type: boolean, description: Whether the home declares it.}
          - {name: states, data_type: "varchar[]", description: "Highsea's states, in order."}
          - {name: own_states, data_type: "varchar[]", description: "The home's states; empty if they come from the data."}
          - {name: low, data_type: double, description: A number's least possible value.}
          - {name: high, data_type: double, description: A number's greatest possible value.}
          - {name: of_ship, data_type: boolean, description: Whether each ship has its own value.}
          - {name: from_text, data_type: boolean, description: Whether it is a factor that texts cite.}
