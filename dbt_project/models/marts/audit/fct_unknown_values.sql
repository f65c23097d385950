with idle_lines as (
    select * from {{ ref('int_analyst_lines') }} as lines
    where
        reference is null
        or (field in ('same_as', 'different_from') and other_reference is null)
        or (is_about_ship and ship is not null and line not in (select line from {{ ref('int_analyst_values') }}))
)

select replace(field, 'own ', '') as field, words as value, sum(records)::bigint as records
from (from {{ ref('int_accident_words') }} union all by name from {{ ref('stg_ships__words') }})
where not is_known
group by all
union all
select 'corrections.csv', 'row ' || line || ' is not applied: ' || concat_ws(', ', record, ship, field, value), 1
from idle_lines
order by records desc, field, value
