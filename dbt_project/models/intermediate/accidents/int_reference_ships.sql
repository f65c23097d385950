{% set most_accidents = 4 %}  {# of one ship that has no number #}

with ships as (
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
)

select
    *,
    -- Such a name is likely the source's word for a boat.
    count(name_key) filter (imo is null and mmsi is null) over (partition by source, name_key) > {{ most_accidents }}
        as has_common_name
from ships
