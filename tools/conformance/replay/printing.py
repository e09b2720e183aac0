"""Prints what Ansible's default callback prints, beside the callback that records the run."""

from ansible.plugins.callback.default import CallbackModule as Default

DOCUMENTATION = """
    name: printing
    type: aggregate
    short_description: the default output
    description: The default output, while another callback has standard output.
    extends_documentation_fragment: [default_callback, result_format_callback]
"""


class CallbackModule(Default):
    CALLBACK_TYPE = "aggregate"
    CALLBACK_NAME = "printing"
