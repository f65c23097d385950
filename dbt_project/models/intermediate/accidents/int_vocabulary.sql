with flags as (
    select flag, alpha_2, string_split(names, '|') as names from {{ ref('flags') }}
),

listed as (
    select field, words, state from {{ ref('vocabulary') }}
),

terms as (
    -- The home's own terms outrank everything that is shipped.
    select field, words, state, is_keyword, if(is_keyword, -3, -4) as priority, file_name as origin
    from {{ source('derived', 'user_vocabulary') }}
    union all
    select field, words, state, false, -2, 'vocabulary' from listed where field != 'any'
    union all
    select fields.field, listed.words, null, false, -1, 'vocabulary'
    from listed
    cross join (select distinct field from listed where field != 'any') as fields
    where listed.field = 'any'
    union all
    select variable, state, state, false, 0, 'states' from {{ ref('states') }}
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
