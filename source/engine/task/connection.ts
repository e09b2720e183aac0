import type {Host} from '../../project/project.js';
import {renderOptional} from '../../template/render.js';
import {Unknown, type LazyDict, type Value} from '../../template/values.js';
import type {Evaluation} from './execution.js';
import {settingOf} from './keywords.js';

const unknownUser = new Unknown('fact', 'ansible_user');

/** Each has an older spelling, `ansible_ssh_host` and so on, and either sets both. */
const spelledTwice = /^ansible_(?:ssh_)?(host|port|user)$/;

/** From the command line, the environment or a part of ansible.cfg that is not read. */
const settings = new Map(['timeout', 'pipelining', 'shell_executable', 'module_compression'].map(name => [`ansible_${name}`, new Unknown('lookup', `ansible_${name}`)]));

/** What the machine that the task connects to has under any of the names. */
function targetValue(names: readonly string[], {scope}: Evaluation, delegate: Host | undefined): Value | undefined {
	const view = delegate && (scope.get('hostvars') as LazyDict).get(delegate.name) as LazyDict | undefined;
	for (const name of names) {
		const value = delegate ? view?.get(name) : scope.defined(name);
		if (value !== undefined) {
			return renderOptional(value, view?.scope ?? scope);
		}
	}

	return undefined;
}

/** The keyword may be written in terms of the very variable that it sets, which then has its default. */
function keywordValue(keyword: 'connection' | 'remote_user', names: readonly string[], fallback: Value, {task, play, scope}: Evaluation): Value {
	const setting = settingOf(keyword, task, play);
	return (setting && renderOptional(setting.value, scope.with(names.map(name => [name, fallback])))) ?? fallback;
}

function connectionType(evaluation: Evaluation, delegate: Host | undefined): Value {
	const names = ['ansible_connection'];
	const own = targetValue(names, evaluation, delegate);
	const type = own ?? keywordValue('connection', names, 'ssh', evaluation);
	// With a delegate, the variable does not tell of `connection: local`.
	return own === undefined && delegate && type === 'local' ? 'ssh' : type;
}

/** What a task's connection gives a variable that nothing else defines (found-connection-variables). */
export function connectionVariable(name: string, evaluation: Evaluation, delegate: Host | undefined): Value | undefined {
	const part = spelledTwice.exec(name)?.[1];
	if (!part) {
		return name === 'ansible_connection' ? connectionType(evaluation, delegate) : settings.get(name);
	}

	const names = [`ansible_${part}`, `ansible_ssh_${part}`];
	const own = targetValue(names, evaluation, delegate);
	if (own !== undefined || part === 'port') {
		return own;
	}

	return part === 'host' ? delegate?.name ?? evaluation.scope.get('inventory_hostname') : keywordValue('remote_user', names, unknownUser, evaluation);
}
