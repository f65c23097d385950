{#
    In place of dbt-duckdb's own, which builds beside the old table and swaps the two by renaming. That is slower, and
    nobody reads the build file during a run. The transaction keeps the old table if a model fails.
#}
{% materialization table, adapter='duckdb' %}
    {%- set table = this.incorporate(type='table') -%}
    {{ run_hooks(pre_hooks) }}
    {% call statement('main') %}
        drop table if exists {{ table }};
        {{ create_table_as(false, table, compiled_code) }}
    {% endcall %}
    {{ run_hooks(post_hooks) }}
    {% do adapter.commit() %}
    {{ return({'relations': [table]}) }}
{% endmaterialization %}
