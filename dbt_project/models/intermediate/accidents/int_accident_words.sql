{% set spelling = "regexp_replace(lower(@), '[\\s_]+', '', 'g')" %}

with ships as (
    select delivery, "row", flag, ship_type, class_society from {{ ref('stg_gisis__ships') }}
    union all
    select delivery, "row", flag, ship_type, class_society from {{ ref('stg_accidents__ships') }}
),

records as (
    select delivery, "row", severity, event as accident_type, location as waters, light as time_of_day
    from {{ ref('int_accident_records') }}
),

cells as (
    select delivery, "row", {{ vocabulary_of('field', 'layout') }} as field, words
    from (
        from (unpivot records on severity, accident_type, waters, time_of_day into name field value words)
        union all
        from (unpivot ships on flag, ship_type, class_society into name field value words)
    )
    inner join {{ ref('stg_deliveries__files') }} using (delivery)
    union all
    select delivery, "row", vocabulary, words from {{ ref('int_record_cells') }} where kind = 'category'
),

uses as (
    select field, words, count(distinct (delivery, "row")) as records from cells group by all
),

own as (
    select 'own ' || name as field, own_states from {{ ref('stg_home__variables') }} where own
),

-- Own states are compared with their punctuation, since `<5` and `>5` are two. Undeclared, they take their commonest spelling.
own_states as (
    select
        field,
        words,
        list_filter(own_states, lambda state: {{ spelling | replace('@', 'state') }} = {{ spelling | replace('@', 'words') }})[1] as declared,
        if(own_states = [], first(words) over spellings, null) as found
    from uses
    inner join own using (field)
    window spellings as (partition by field, {{ spelling | replace('@', 'words') }} order by records desc, words)
)

select
    field,
    words,
    coalesce(declared, if(is_known, state, found)) as state,
    is_known or coalesce(declared, found) is not null as is_known,
    if(declared is null, rule, 'variables.toml') as rule,
    uses.records
from uses
inner join {{ translate_fields('select field, words from uses') }} as translated using (field, words)
left join own_states using (field, words)
