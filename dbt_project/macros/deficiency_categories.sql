{# The categories of the Paris and Tokyo MoUs, by the first two digits of a deficiency code. #}
{% macro deficiency_categories() %}
    {{ return({
        '01': 'certificates', '02': 'structure', '03': 'watertightness', '04': 'emergency_systems', '05': 'radio',
        '06': 'cargo', '07': 'fire_safety', '08': 'alarms', '09': 'living_conditions', '10': 'navigation',
        '11': 'life_saving', '12': 'dangerous_goods', '13': 'machinery', '14': 'pollution_prevention',
        '15': 'safety_management', '16': 'security', '18': 'labour', '99': 'other',
    }) }}
{% endmacro %}
