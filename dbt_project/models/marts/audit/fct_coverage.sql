with variables as (
    select name as variable from {{ ref('stg_home__variables') }}
),

loaded_from as (
    select accident_id, delivery, "row"
    from {{ ref('int_accident_references') }}
    inner join {{ ref('int_accident_records') }} using (record_no)
    where merge_rule is null
),

known as (
    select
        field as variable,
        count(distinct accident_id) filter (fused.delivery = loaded_from.delivery and fused."row" = loaded_from."row") as before_fusion,
        count(distinct accident_id) as after_fusion
    from {{ ref('fct_accident_values') }} as fused
    inner join loaded_from using (accident_id)
    where ship_no <= 1 and value is not null
    group by all
),

total as (
    select greatest(count(*), 1) as accidents from loaded_from
)

select variable, coalesce(before_fusion, 0) / accidents as "before", coalesce(after_fusion, 0) / accidents as "after"
from variables
left join known using (variable)
cross join total
order by variable
