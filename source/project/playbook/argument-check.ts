import {toBoolean} from '../../template/convert.js';
import type {Value} from '../../template/values.js';
import type {YamlNode} from '../../template/yaml-values.js';
import type {Role, Task} from '../playbook.js';
import {yamlExtensions} from '../files/yaml-reader.js';
import type {LoadContext} from './context.js';
import {findRoleFile} from './find-role.js';
import {bareTask} from './load-task.js';
import {given, parseError, sourceText} from './nodes.js';

function checkTask(title: string, spec: YamlNode, context: LoadContext, provided: Value): Task {
	const args = new Map<Value, Value>([
		['argument_spec', given(spec, 'options')?.value ?? new Map()],
		['provided_arguments', provided],
	]);
	return {
		...bareTask(context, spec.at, {
			action: 'ansible.builtin.validate_argument_spec',
			module: 'validate_argument_spec',
			args,
		}),
		name: `Validating arguments against arg spec ${title}`,
		implicit: true,
	};
}

/** The task that Ansible puts before those of a role whose entry point has an argument spec. */
export function argumentCheck(
	meta: YamlNode | undefined,
	entryPoint: string,
	context: LoadContext & {role: Role},
): Task | undefined {
	const {
		role,
		loader: {reader},
	} = context;
	const file = findRoleFile(reader, role, 'meta', 'argument_specs');
	const spec = (file === undefined ? meta : reader.document(file))
		?.get('argument_specs')
		?.get(entryPoint);
	if (!spec?.entries?.size) {
		return undefined;
	}

	const description = sourceText(spec.get('short_description')?.value);
	const title = `'${entryPoint}'${description === undefined ? '' : ` - ${description}`}`;
	return {...checkTask(title, spec, context, role.parameters), tags: [...context.tags, 'always']};
}

/**
 * The task that `validate_argspec` opens a play with. Its spec stands beside the playbook, as
 * site.meta.yml does for site.yml.
 */
export function playArgumentCheck(play: YamlNode, context: LoadContext): Task | undefined {
	const setting = given(play, 'validate_argspec');
	const isOn = toBoolean(setting?.value);
	if (!setting || isOn === false) {
		return undefined;
	}

	const {reader} = context.loader;
	const name = sourceText((isOn ? play.get('name') : setting)?.value) ?? '';
	const stem = play.at.file.path.replace(/\.\w+$/, '.meta');
	const file = [...yamlExtensions, '']
		.map(extension => stem + extension)
		.find(location => reader.disk.kindOf(location) === 'file');
	const spec =
		file === undefined ? undefined : reader.document(file)?.get('argument_specs')?.get(name);
	if (!spec) {
		throw parseError(
			`There is no argument spec "${name}".`,
			setting.at,
			`Write it under argument_specs in ${reader.disk.nameOf(file ?? `${stem}.yml`)}.`,
		);
	}

	return {
		...checkTask(name, spec, context, new Map()),
		tags: context.tags.length > 0 ? context.tags : ['always'],
	};
}
