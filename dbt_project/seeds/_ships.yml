seeds:
  - name: open_registers
    description: >
      One row a flag of convenience, from the lists of the International Transport Workers' Federation of January 2013
      and September 2026. A flag on only one of them changes halfway between the two. The second registers of France,
      Germany, Madeira and Zanzibar are left out, as the flag alone does not tell them.
    config: {column_types: {listed_from: date, listed_to: date}}
    columns:
      - {name: flag, description: ISO alpha-3., data_tests: [unique]}
      - {name: country, description: Its name.}
      - {name: listed_from, description: The first day on which it counts; NULL if it is on the earlier list.}
      - {name: listed_to, description: The last day on which it counts; NULL if it is on the later list.}

  - name: iacs_members
    description: One row a spell in IACS, for the societies that have joined or left it since 1990.
    config: {column_types: {member_from: date, member_to: date}}
    columns:
      - {name: society, description: Its name.}
      - {name: names, description: "The words that name it, joined by |."}
      - {name: member_from, description: "The first day, or the first of the month where only that is known."}
      - {name: member_to, description: The last day; NULL while it is a member.}
