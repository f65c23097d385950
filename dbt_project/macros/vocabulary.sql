{# Lower case, without accents or punctuation: the form in which words are compared. #}
{% macro plain_words(text) -%}
    trim(regexp_replace(lower(strip_accents({{ text }})), '[^\pL\pN]+', ' ', 'g'))
{%- endmacro %}


{#
    A subquery (field, words, state, is_known, rule) with one row for each distinct (field, words) of `query`.
    Whole terms go before keywords. Among keywords of one priority the leftmost wins, since reports name the initial
    event first ("collision and sinking"), and then the longest ("Guinea-Bissau" over "Guinea").
#}
{% macro translate_fields(query) -%}
(
    with asked as (
        select field, words, ' ' || {{ plain_words('words') }} || ' ' as padded
        from (select distinct field, words from ({{ query }}) as given (field, words) where words is not null)
    ),

    matches as (
        select asked.*, terms.* exclude (field)
        from asked
        inner join {{ ref('int_vocabulary') }} as terms on asked.field = terms.field and asked.padded = terms.term
        where not terms.is_keyword
        union all
        select asked.*, terms.* exclude (field)
        from asked
        inner join {{ ref('int_vocabulary') }} as terms on asked.field = terms.field and contains(asked.padded, terms.term)
        where terms.is_keyword
    )

    select field, words, matches.state, matches.rule is not null as is_known, matches.rule
    from asked
    left join matches using (field, words)
    qualify row_number() over (
        partition by field, words
        order by matches.priority, instr(asked.padded, matches.term), length(matches.term) desc, matches.rule, matches.state
    ) = 1
)
{%- endmacro %}


{#
    The same for one field, with `query` giving one column of words:
    left join translate('flag', 'select flag from ships') as flags on ships.flag = flags.words
#}
{% macro translate(field, query) -%}
    {{ translate_fields("select '" ~ field ~ "', * from (" ~ query ~ ")") }}
{%- endmacro %}


{# A variable that the home declares again has a vocabulary of its own, which only mapped tables use. #}
{% macro vocabulary_of(field, layout) -%}
    if({{ layout }} = 'mapped' and {{ field }} in (select name from {{ ref('stg_home__variables') }} where own), 'own ', '') || {{ field }}
{%- endmacro %}
