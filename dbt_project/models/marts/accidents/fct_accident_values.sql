with fused as (
    select * from {{ ref('int_fused_values') }}
),

bands as (
    select state, replace(state, 'from_', '')::bigint as lowest
    from (select unnest(states) as state from {{ ref('stg_home__variables') }} where name = 'imo_band')
),

-- The number as reported, not as found in a register: being found there depends on having survived.
numbers as (
    select *, try_cast(value as bigint) as imo
    from fused
    where field = 'imo' and value is not null and (record_no is not null or source = 'analyst')
),

derived as (
    -- Numbers that begin with 1 went to yachts of any age until those beginning with 9 ran out, and since to new ships.
    select accident_id, ship_no, 'imo_band' as field, bands.state as value, source, record_no, 'from imo' as method
    from numbers
    asof inner join bands on if(imo between 1014000 and 4999999, 9999999, imo) >= bands.lowest

    union all
    -- A source that names no ships (MAIB) says nothing on whether they have numbers.
    select accident_id, ship_no, 'has_imo_number', if(field = 'imo', 'yes', 'no'), source, record_no, 'from imo'
    from (select * exclude (imo) from numbers union all select * from fused where field = 'name' and value is not null)
    qualify row_number() over (partition by accident_id, ship_no order by field) = 1

    union all
    select
        accident_id, ship_no, 'ship_age', (occurred_year - try_cast(value as integer))::varchar, fused.source, record_no, method
    from fused
    inner join {{ ref('int_accidents') }} using (accident_id)
    where field = 'year_built' and try_cast(value as integer) <= occurred_year
        and (accident_id, ship_no) not in (select (accident_id, ship_no) from fused where field = 'ship_age')
)

select
    accident_id,
    ship_no,
    field,
    value,
    known.source,
    nullif(method, 'reported') as method,
    records.reference,
    records.delivery,
    records."row",
    replaced
from (from fused union all by name from derived) as known
left join {{ ref('int_accident_records') }} as records using (record_no)
order by accident_id, ship_no, field
