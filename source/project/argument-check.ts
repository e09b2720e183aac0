import type {Value} from '../template/values.js';
import type {YamlNode} from '../template/yaml-node.js';
import type {Context} from './context.js';
import {findRoleFile} from './find-role.js';
import {bareTask} from './load-task.js';
import {given, sourceText} from './nodes.js';
import type {Role, Task} from './playbook.js';

/** The task that Ansible puts before those of a role whose entry point has an argument spec. */
export function argumentCheck(meta: YamlNode | undefined, entryPoint: string, context: Context & {role: Role}): Task | undefined {
	const {role, loader: {reader}} = context;
	const file = findRoleFile(reader, role, 'meta', 'argument_specs');
	const spec = (file === undefined ? meta : reader.document(file))?.get('argument_specs')?.get(entryPoint);
	if (!spec?.entries?.size) {
		return undefined;
	}

	const description = sourceText(spec.get('short_description')?.value);
	const args = new Map<Value, Value>([['argument_spec', given(spec, 'options')?.value ?? new Map()], ['provided_arguments', role.parameters]]);
	return {
		...bareTask(context, spec.at, {action: 'ansible.builtin.validate_argument_spec', module: 'validate_argument_spec', args}),
		name: `Validating arguments against arg spec '${entryPoint}'${description === undefined ? '' : ` - ${description}`}`,
		tags: [...context.tags, 'always'],
		implicit: true,
	};
}
