{{ config(materialized='ephemeral') }}

{% set wordings = {
    'loss_of_life': 'loss of life|lives lost|death|dead|died|fatal|killed',
    'injury': 'injur',
    'total_loss': 'total loss|loss of (the )?(ship|vessel)|(ship|vessel) lost|sank|sunk|foundered',
    'pollution': 'pollution|spill',
} %}
{% set counts = {'loss_of_life': 'deaths', 'injury': 'injuries'} %}
{% set denial = '\\b(no|non|not|nil|none|without|zero|0)\\b[^,;.]*|[^,;.]*[:=] *(no|nil|none|0)\\b' %}

with records as (
    select
        *,
        regexp_replace(lower(consequences), '{{ denial }}', '', 'g') as stated,
        -- GISIS's "Missing: assumed lost" is mostly one person, but was also given to ships that vanished with all hands.
        if(
            regexp_matches(event, '(?i)^missing\W*(assumed lost)?$'),
            contains(stated, 'total loss') or deaths >= 3 or (
                regexp_matches(narrative, '(?i)\b(sank|sunk|sinking|capsiz|founder|flooding|wreck|debris|epirb)')
                and narrative not ilike '%overboard%'
            ),
            false
        ) as is_missing_ship
    from {{ ref('int_accident_records') }}
)

select
    record_no,
    is_missing_ship is true as is_missing_ship,
    {% for field, wording in wordings.items() -%}
    {% set count = counts.get(field, 'null::integer') -%}
    case
        when {{ count }} > 0 or regexp_matches(stated, '{{ wording }}') {{ 'or is_missing_ship' if field == 'total_loss' }} then 'yes'
        when {{ count }} = 0 then 'no'
        -- Silence means no only in a list that could have named it.
        when consequences is not null
            and (source = 'gisis' or bool_or(regexp_matches(lower(consequences), '{{ wording }}')) over (partition by source))
            then 'no'
    end as {{ field }},
    {% endfor %}
from records
