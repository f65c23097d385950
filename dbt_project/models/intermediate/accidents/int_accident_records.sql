with records as (
    select * from {{ source('landing', 'accident_records') }}
),

deliveries as (
    select
        deliveries.delivery,
        deliveries.source,
        deliveries.layout,
        deliveries.file_name,
        deliveries.released,
        deliveries.layout != 'gisis_legacy' as has_newer_layout,
        max(records.occurred_on) filter (records.occurred_on <= deliveries.released + 1) as last_accident
    from {{ source('landing', 'deliveries') }} as deliveries
    inner join records using (delivery)
    group by all
)

select
    -- The one order of precedence: the higher number revises the lower. The delivery's id comes from its content, so
    -- the last tie does not depend on the order of adding.
    row_number() over (
        order by released, has_newer_layout, last_accident nulls first, delivery, records."row" desc
    ) as record_no,
    dense_rank() over (order by released, has_newer_layout) as release_no,
    deliveries.* exclude (has_newer_layout, last_accident),
    records.* exclude (delivery, delivered)
from records
inner join deliveries using (delivery)
where records.reference is not null
