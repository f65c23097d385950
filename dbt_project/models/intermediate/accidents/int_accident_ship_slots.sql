with ships as (
    select
        reports.accident_id,
        reports.reference_no,
        ships.*,
        min(reports.reference_no) over accident as first_no,
        max(ships.ships) over accident = 1
        {%- for field in ['imo', 'name_key', 'ship_type'] %}
        and (min(ships.{{ field }}) over accident = max(ships.{{ field }}) over accident) is not false
        {%- endfor %} as has_one_ship,
        min(ships.imo) over (partition by accident_id, ships.name_key) as imo_of_name
    from {{ ref('int_reference_ships') }} as ships
    inner join {{ ref('int_accident_references') }} as reports using (source, reference)
    where reports.is_superseded is not true
    window accident as (partition by accident_id)
),

identified as (
    select
        *,
        case
            -- Merged references share a ship, so if each has just one and nothing tells them apart, it is that one.
            when has_one_ship then 'sole'
            when imo is not null then 'imo ' || imo
            when name_key is not null then coalesce('imo ' || imo_of_name, 'name ' || name_key)
            -- A nameless ship of a further reference may be any of the others, so it is not counted again.
            when reference_no = first_no then slot
        end as ship
    from ships
),

-- The subject is ship 1: a named ship without an IMO number, which is nearly always the smaller party, before one
-- with a number, before a nameless one. Type, tonnage and class have no say, as they are known mostly for a harmed ship.
numbered as (
    select
        accident_id,
        ship,
        row_number() over (
            partition by accident_id
            order by
                min(reference_no),
                case when count(imo) > 0 then 2 when count(name_key) > 0 then 1 else 3 end,
                min(name_key),
                ship
        )::integer as ship_no
    from identified
    where ship is not null
    group by accident_id, ship
)

select accident_id, ship_no, source, reference, slot, imo, name_key
from identified
inner join numbered using (accident_id, ship)
