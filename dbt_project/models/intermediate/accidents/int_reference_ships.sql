select
    source,
    reference,
    slot,
    {{ columns_from_values({
        'name_key': 'varchar', 'imo': 'bigint', 'mmsi': 'bigint', 'flag': 'varchar', 'ship_type': 'varchar',
        'gross_tonnage': 'double',
    }) }},
    count(*) over (partition by source, reference) as ships
from {{ ref('int_reference_values') }}
where slot != 'accident'
group by source, reference, slot
