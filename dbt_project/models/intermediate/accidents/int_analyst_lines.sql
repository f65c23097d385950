with names as (
    select source, reference, unnest([upper(reference), upper(source || ':' || reference)]) as name
    from (select distinct source, reference from {{ ref('int_accident_records') }})
),

-- A bare reference that two sources use names neither.
clear_names as (
    select * from names qualify count(*) over (partition by name) = 1
)

select
    lines.*,
    own.source,
    own.reference,
    other.source as other_source,
    other.reference as other_reference
from {{ ref('stg_home__corrections') }} as lines
left join clear_names as own on upper(lines.record) = own.name
left join clear_names as other on lines.field in ('same_as', 'different_from') and upper(lines.value) = other.name
