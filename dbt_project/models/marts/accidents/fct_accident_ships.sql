{{ config(post_hook="{{ add_own_variables('mart.ship_no') }}") }}

with ships as (
    select
        accident_id,
        ship_no,
        ship_no = 1 as is_subject,
        {{ columns_from_values({
            'name': 'varchar', 'imo': 'bigint', 'mmsi': 'bigint', 'flag': 'varchar', 'ship_type': 'varchar',
            'gross_tonnage': 'double', 'year_built': 'integer', 'ship_age': 'double', 'class_society': 'varchar',
            'imo_band': 'varchar', 'has_imo_number': 'varchar',
        }) }},
        coalesce(bool_or(field = 'ship_age' and method = 'estimated'), false) as ship_age_estimated,
        list(field order by field) filter (delivery is null and source != 'analyst') as unreported
    from {{ ref('fct_accident_values') }}
    where ship_no > 0
    group by accident_id, ship_no
)

select
    ships.* exclude (unreported),
    links.link_method,
    coalesce(list_filter(unreported, lambda field: list_contains(links.hindsight, field)), []) as from_later_register
from ships
left join {{ ref('int_ship_links') }} as links using (accident_id, ship_no)
order by accident_id, ship_no
