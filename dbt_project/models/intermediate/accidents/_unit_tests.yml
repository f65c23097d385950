unit_tests:
  - name: case_numbers_keep_their_zeros_and_may_start_again_each_year
    model: int_case_numbers
    given:
      - input: ref('stg_deliveries__files')
        format: sql
        rows: |
          select *, 'mapped' as layout
          from (values ('a', 'yearly'), ('b', 'yearly'), ('c', 'running'), ('d', 'running'), ('e', 'both'), ('f', 'both'))
              as files (delivery, source)
      - input: ref('stg_accidents__records')
        format: sql
        rows: |
          select *, null::integer as occurred_year, null::double as latitude, null::varchar as event
          from (values
              ('a', 2, 'N1', date '2019-02-03'),
              ('a', 3, 'N2', date '2019-05-11'),
              ('b', 2, 'N1', date '2020-01-20'),
              ('c', 2, '0010', date '2021-01-01'),
              ('c', 3, '0011', date '2012-03-02'),
              ('d', 2, '10', date '2021-01-01'),
              ('d', 3, '11.0', date '2021-03-02'),
              ('e', 2, '7@2019', date '2019-06-01'),
              ('e', 3, '7@2020', date '2020-06-09'),
              ('f', 2, '7', date '2020-06-09')
          ) as records (delivery, "row", reference, occurred_on)
    expect:
      format: csv
      rows: |
        delivery,row,reference
        a,2,N1@2019
        a,3,N2
        b,2,N1@2020
        c,2,0010
        c,3,0011
        d,2,0010
        d,3,0011
        e,2,7@2019
        e,3,7@2020
        f,2,7@2020

  - name: ties_go_to_the_later_add_then_the_newer_layout_then_the_later_accidents
    model: int_accident_records
    given:
      - input: ref('stg_deliveries__files')
        format: sql
        rows: |
          select *, 'gisis' as source, delivery as file_name
          from (values
              ('a', 'gisis_legacy', date '2024-02-01', 0),
              ('b', 'gisis', date '2024-01-01', 0),
              ('c', 'gisis', date '2024-01-01', 0),
              ('d', 'gisis_legacy', date '2024-01-01', 0),
              ('e', 'gisis', date '2024-01-01', 1)
          ) as files (delivery, layout, released, arrival)
      - input: ref('stg_accidents__records')
        format: sql
        rows: |
          select *, '' as delivered
          from (values
              ('a', 2, 'C1', date '2010-01-01'),
              ('b', 2, 'C1', date '2020-01-01'),
              ('c', 2, 'C1', date '2019-01-01'),
              ('c', 3, 'C2', date '2099-01-01'),
              ('d', 2, 'C1', date '2023-01-01'),
              ('e', 2, 'C1', date '2001-01-01')
          ) as records (delivery, "row", reference, occurred_on)
      - input: ref('int_case_numbers')
        format: sql
        rows: select 'none' as delivery, 0 as "row", '' as reference
    expect:
      format: csv
      rows: |
        record_no,delivery,row
        1,d,2
        2,c,3
        3,c,2
        4,b,2
        5,e,2
        6,a,2

  - name: the_described_ship_gets_a_slot_only_if_one_ship_fits
    model: int_record_ship_slots
    given:
      - input: ref('int_record_ships')
        format: csv
        rows: |
          record_no,source,reference,ship_no,name,name_key,imo,ship_type,gross_tonnage
          1,gisis,by type,0,,,,tanker,9000
          1,gisis,by type,1,A,a,9074729,,
          1,gisis,by type,2,B,b,9343687,,
          2,gisis,by type,1,A,a,9074729,cargo,
          2,gisis,by type,2,B,b,9343687,tanker,
          3,gisis,by size,0,,,,fishing,40
          3,gisis,by size,1,A,a,9074729,,
          3,gisis,by size,2,C,c,,,
          4,gisis,either,0,,,,tanker,9000
          4,gisis,either,1,A,a,9074729,tanker,
          4,gisis,either,2,B,b,9343687,,
          5,gisis,replaced,0,,,,cargo,9000
          5,gisis,replaced,1,A,a,9074729,,
          6,gisis,replaced,1,B,b,9343687,cargo,
          7,gisis,dropped,0,,,,fishing,300
          7,gisis,dropped,1,A,a,9074729,,
          7,gisis,dropped,2,C,c,,,
          8,gisis,dropped,1,A,a,9074729,container,
          9,gisis,big,0,,,,cargo,5000
          9,gisis,big,1,A,a,9074729,,
          9,gisis,big,2,C,c,,,
    expect:
      format: csv
      rows: |
        record_no,ship_no,slot
        1,0,imo 9343687
        1,1,imo 9074729
        1,2,imo 9343687
        2,1,imo 9074729
        2,2,imo 9343687
        3,0,name c
        3,1,imo 9074729
        3,2,name c
        4,1,imo 9074729
        4,2,imo 9343687
        6,1,imo 9343687
        7,1,imo 9074729
        8,1,imo 9074729
        9,1,imo 9074729
        9,2,name c

  - name: a_later_record_revises_but_never_erases
    model: int_reference_values
    given:
      - input: ref('int_record_values')
        format: csv
        rows: |
          record_no,release_no,delivery_no,source,reference,slot,field,value,is_vague
          1,1,1,gisis,C1,accident,severity,very_serious,false
          2,2,2,gisis,C1,accident,severity,serious,false
          1,1,1,gisis,C1,accident,latitude,10.5,false
          2,2,2,gisis,C1,accident,latitude,,false
          1,1,1,gisis,C1,one,ship_type,recreational,false
          2,2,2,gisis,C1,one,ship_type,service,true
          3,3,3,office,7,accident,total_loss,yes,false
          4,3,3,office,7,accident,total_loss,no,false
          5,3,4,office,7,accident,total_loss,no,false
          3,3,3,office,7,accident,deaths,4,false
          6,4,5,office,7,accident,deaths,3,false
    expect:
      format: csv
      rows: |
        field,value,record_no
        severity,serious,2
        latitude,10.5,1
        ship_type,recreational,1
        total_loss,yes,3
        deaths,3,6

  - name: candidates_are_found_across_the_date_line_and_the_edge_of_a_band
    model: int_reference_candidates
    given:
      - input: ref('int_references')
        format: csv
        rows: |
          reference_no,source,reference,occurred_on,occurred_month,latitude,longitude,is_usable
          1,gisis,a,2020-05-10,2020-05-01,9.999,179.999,true
          2,gisis,b,2020-05-20,2020-05-01,9.999,179.999,true
          3,other,c,2020-05-11,2020-05-01,10.001,-179.999,true
          4,other,d,2020-05-10,2020-05-01,10.001,170,true
          5,gisis,e,2020-06-30,2020-06-01,50,0,true
          6,other,f,2020-07-01,2020-07-01,50,0,true
      - input: ref('int_reference_ships')
        rows: []
    expect:
      format: csv
      rows: |
        one_no,other_no,days_apart
        1,3,1
        5,6,1

  - name: a_chain_of_pairs_is_one_accident
    model: int_reference_groups
    given:
      - input: ref('int_references')
        format: csv
        rows: |
          reference_no,source,reference,is_usable
          1,gisis,a,true
          2,gisis,b,true
          3,gisis,c,true
          4,gisis,d,true
          5,gisis,e,true
      - input: ref('int_reference_pairs')
        format: csv
        rows: |
          one_no,other_no,is_merged,rule
          1,4,true,first
          2,3,true,second
          3,4,true,third
          4,5,false,doubt
      - input: ref('int_analyst_lines')
        rows: []
    expect:
      format: csv
      rows: |
        reference,accident_id,merge_rule
        a,gisis:a,
        b,gisis:a,second
        c,gisis:a,second
        d,gisis:a,first
        e,gisis:e,

  - name: the_subject_is_chosen_without_type_or_tonnage
    model: int_accident_ship_slots
    given:
      - input: ref('int_accident_references')
        format: csv
        rows: |
          accident_id,source,reference,reference_no
          x,gisis,a,1
          y,gisis,b,2
          y,gisis,c,3
      - input: ref('int_reference_ships')
        format: csv
        rows: |
          source,reference,slot,name_key,imo,gross_tonnage,ships
          gisis,a,nameless,,,5,3
          gisis,a,numbered,alba,9074729,10,3
          gisis,a,named,zulu,,,3
          gisis,b,one,tern,,,1
          gisis,c,another,auk,,,1
    expect:
      format: csv
      rows: |
        accident_id,slot,ship_no
        x,named,1
        x,numbered,2
        x,nameless,3
        y,one,1
        y,another,2

  - name: reanalysis_then_the_source_then_registers_and_text
    model: int_fused_values
    given:
      - input: ref('int_accident_values')
        format: csv
        rows: |
          accident_id,ship_no,field,value,source
          a,0,wind_speed,5.0,maib
          a,0,wave_height,1.0,maib
          a,0,waters,port,maib
          a,1,gross_tonnage,100.0,maib
      - input: ref('stg_weather__accidents')
        format: sql
        rows: select 'a' as accident_id, 7.0 as wind_speed, 'era5' as wind_source, null::double as wave_height, '' as wave_source
      - input: ref('stg_places__accidents')
        format: sql
        rows: select 'a' as accident_id, 'open_sea' as waters, null::varchar as sea_area, null as port_distance, null::varchar as time_of_day
      - input: ref('stg_home__variables')
        format: sql
        rows: select 'fatigue' as name, true as from_text, false as own, true as built_in
      - input: ref('fct_text_factors')
        rows:
          - {accident_id: a, factor: fatigue, state: not_cited}
          - {accident_id: a, factor: fatigue, state: cited}
          - {accident_id: a, factor: undeclared, state: cited}
      - input: ref('int_accidents')
        rows: []
      - input: ref('int_accident_outcomes')
        rows: []
      - input: ref('int_text_findings')
        rows: [{accident_id: a, wind_speed: 9, wave_height: 2, accident_type: fire}]
      - input: ref('int_ship_links')
        rows: [{accident_id: a, ship_no: 1, gross_tonnage: 200, year_built: 2010, year_built_source: equasis}]
      - input: ref('int_analyst_values')
        rows: []
    expect:
      format: csv
      rows: |
        field,value,source
        wind_speed,7.0,era5
        wave_height,1.0,maib
        waters,port,maib
        accident_type,fire,narrative
        gross_tonnage,100.0,maib
        year_built,2010,equasis
        fatigue,cited,narrative
