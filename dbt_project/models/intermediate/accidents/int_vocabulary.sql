with flags as (
    select flag, alpha_2, string_split(names, '|') as names from {{ ref('flags') }}
),

listed as (
    select field, words, state from {{ ref('vocabulary') }}
),

variables as (
    select * from {{ ref('stg_home__variables') }}
),

vocabularies as (
    select name as field, states from variables where built_in and kind = 'category'
    union all
    select 'own ' || name, own_states from variables where own
),

terms as (
    -- The home's own terms outrank everything that is shipped.
    select if(own, 'own ', '') || field as field, words, state, is_keyword, if(is_keyword, -3, -4) as priority, file_name as origin
    from {{ ref('stg_home__vocabulary') }}
    left join variables on field = name
    union all
    select field, words, state, false, -2, 'vocabulary' from listed where field not in ('any', 'yes_or_no')
    union all
    select fields.field, listed.words, null, false, -1, 'vocabulary'
    from listed
    cross join (select field from listed where field not in ('any', 'yes_or_no', 'vague') union select field from vocabularies) as fields
    where listed.field = 'any'
    union all
    select vocabularies.field, words, states[if(state = 'no', 1, 2)], false, 0, 'vocabulary'
    from listed, vocabularies
    where listed.field = 'yes_or_no' and states in (['no', 'yes'], ['not_cited', 'cited'])
    union all
    select vocabularies.field, words, state, false, 0, 'vocabulary'
    from listed, vocabularies
    where listed.field = 'yes_or_no' and states = ['yes', 'no']
    union all
    select name, unnest(states), unnest(states), false, 0, 'states' from variables
    union all
    select 'flag', unnest([flag, alpha_2]), flag, false, 0, 'flags' from flags
    union all
    select 'flag', unnest(names), flag, true, 1, 'flags' from flags
    union all
    select field, unnest(string_split(keywords, '|')), state, true, priority, 'keyword_rules'
    from {{ ref('keyword_rules') }}
)

select distinct
    field,
    -- Spaces mark word boundaries; a keyword that ends in * has none at its end.
    ' ' || {{ plain_words("coalesce(words, '')") }} || if(is_keyword and words like '%*', '', ' ') as term,
    is_keyword,
    state,
    priority,
    origin || ': ' || coalesce(words, '') as rule
from terms
