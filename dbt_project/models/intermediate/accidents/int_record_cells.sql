{{ config(materialized='ephemeral') }}

select
    cells.delivery,
    cells."row",
    -- A ship's variable under [columns] describes the row's first ship. A built-in variable of the accident, such as
    -- `total_loss`, may come from any of its ships.
    case when variables.of_ship then coalesce(cells.ship_no, 1) when not variables.built_in then cells.ship_no end as ship_no,
    cells.field,
    if(variables.own, 'own ', '') || cells.field as vocabulary,
    variables.kind,
    cells.words,
    cells.number,
    case
        when variables.kind != 'number' then null
        when cells.number is null then coalesce(cells.fault, 'not a number')
        when cells.number not between variables.low and variables.high then 'outside the declared bounds'
    end as fault
from {{ ref('stg_accidents__values') }} as cells
inner join {{ ref('stg_home__variables') }} as variables on cells.field = variables.name
