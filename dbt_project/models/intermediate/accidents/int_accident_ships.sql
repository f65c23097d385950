select
    accident_id,
    ship_no,
    ship_no = 1 as is_subject,
    {{ columns_from_values({
        'name': 'varchar', 'imo': 'bigint', 'mmsi': 'bigint', 'flag': 'varchar', 'ship_type': 'varchar',
        'gross_tonnage': 'double', 'year_built': 'integer', 'class_society': 'varchar',
    }) }}
from {{ with_corrections(ref('int_accident_values')) }}
where ship_no > 0
group by accident_id, ship_no
