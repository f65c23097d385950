with records as (
    select records.* replace (coalesce(numbers.reference, records.reference) as reference)
    from {{ ref('stg_accidents__records') }} as records
    left join {{ ref('int_case_numbers') }} as numbers using (delivery, "row")
),

deliveries as (
    select
        deliveries.delivery,
        deliveries.source,
        deliveries.layout,
        deliveries.file_name,
        deliveries.released,
        deliveries.arrival,
        deliveries.layout != 'gisis_legacy' as has_newer_layout,
        max(records.occurred_on) filter (records.occurred_on <= deliveries.released + 1) as last_accident
    from {{ ref('stg_deliveries__files') }} as deliveries
    inner join records using (delivery)
    group by all
),

-- The one order of precedence: the higher number revises the lower. The delivery's id comes from its content, so
-- the last tie does not depend on the order of adding.
ranked as (
    select
        dense_rank() over (order by released, arrival, has_newer_layout) as release_no,
        row_number() over (order by released, arrival, has_newer_layout, last_accident nulls first, delivery) as delivery_no,
        * exclude (arrival, has_newer_layout, last_accident)
    from deliveries
)

select
    row_number() over (order by delivery_no, records."row" desc) as record_no,
    ranked.*,
    records.* exclude (delivery, delivered)
from records
inner join ranked using (delivery)
where records.reference is not null
