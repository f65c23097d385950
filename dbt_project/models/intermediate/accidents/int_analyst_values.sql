with lines as (
    select reports.accident_id, lines.*
    from {{ ref('int_analyst_lines') }} as lines
    inner join {{ ref('int_accident_references') }} as reports using (source, reference)
    where field not in ('exclude', 'same_as', 'different_from')
),

placed as (
    select accident_id, 0 as ship_no, field, value, reason, line from lines where not is_about_ship
    union all
    select accident_id, 1, field, value, reason, line from lines where is_about_ship and ship is null
    union all
    select lines.accident_id, ships.ship_no, field, value, reason, line
    from lines
    inner join {{ ref('int_accident_ship_slots') }} as ships using (accident_id)
    where is_about_ship and {{ name_key('lines.ship') }} in (ships.name_key, ships.imo::varchar, 'imo' || ships.imo)
)

select * from placed
qualify row_number() over (partition by accident_id, ship_no, field order by line desc) = 1
