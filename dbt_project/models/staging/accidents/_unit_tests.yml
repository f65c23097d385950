unit_tests:
  - name: ships_are_split_although_names_flags_and_types_hold_commas
    model: stg_gisis__ships
    given:
      - input: source('landing', 'accident_records')
        rows:
          - row: 1
            ship_count: 2
            ship_list: "Tern (Pleasure Craft, Oslo), ALBA (IMO 9074729)"
            flag_list: "Hong Kong, China, FAS (Faeros, Denmark)"
            ship_type_list: ", Other Dry Cargo (livestock, barge)"
          - {row: 2, ship_count: 1, ship_list: "boat from Cork, Ireland", flag_list: "Faroes, Denmark"}
          - {row: 3, ship_count: 2, ship_list: "ONE, LTD, TWO", solas_list: "ONE, LTD: Y, TWO:", flag_list: Malta}
          - {row: 4, ship_count: 2, ship_list: "NO 1, JR (-), \"TWO\" (IMO 0)", flag_list: "CHN,PAN"}
          - {row: 5, ship_count: 2, ship_list: "SKIFF (-), ALBA (IMO 9074729)", flag_list: CYP}
    expect:
      format: csv
      rows: |
        row,ship_no,name,imo,flag,ship_type,unaligned_flags
        1,1,"Tern (Pleasure Craft, Oslo)",,Hong Kong China,,
        1,2,ALBA,9074729,"FAS (Faeros, Denmark)","Other Dry Cargo (livestock, barge)",
        2,1,"boat from Cork, Ireland",,"Faroes, Denmark",,
        3,1,"ONE, LTD",,,,Malta
        3,2,TWO,,,,Malta
        4,1,"NO 1, JR",,,,
        4,2,TWO,,,,
        5,1,SKIFF,,,,
        5,2,ALBA,9074729,CYP,,
