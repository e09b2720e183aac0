import type {Host} from '../../project/project.js';
import {renderOptional} from '../../template/render.js';
import {Unknown, type LazyDict, type Value} from '../../template/values.js';
import {HostView} from '../variables/hostvars.js';
import type {Evaluation} from './execution.js';
import {settingOf} from './keywords.js';

const unknownUser = new Unknown('fact', 'ansible_user');

/** Each has an older spelling, `ansible_ssh_host` and so on, and either sets both. */
const connectionVariable = /^ansible_(?:ssh_)?(host|port|user)$/;

/** Connection settings whose values come from sources that rollscope does not read. */
const settings = new Map(
	['timeout', 'pipelining', 'shell_executable', 'module_compression'].map(name => [
		`ansible_${name}`,
		new Unknown('lookup', `ansible_${name}`),
	]),
);

/**
The variables that a task's connection defines when nothing else does (found-connection-variables).
*/
export class Connection {
	constructor(
		private readonly evaluation: Evaluation,
		readonly delegate: Host | undefined,
	) {}

	get(name: string): Value | undefined {
		if (name === 'ansible_delegated_vars') {
			return this.delegate && new Map([[this.delegate.name, this.variablesOn(this.delegate)]]);
		}

		const part = connectionVariable.exec(name)?.[1];
		if (!part) {
			return name === 'ansible_connection' ? this.type() : settings.get(name);
		}

		const names = [`ansible_${part}`, `ansible_ssh_${part}`];
		const own = this.ofTarget(names);
		if (own !== undefined || part === 'port') {
			return own;
		}

		return part === 'host'
			? (this.delegate?.name ?? this.evaluation.scope.get('inventory_hostname'))
			: this.fromKeyword('remote_user', names, unknownUser);
	}

	/** The task's variables as they are on a delegate, but for the name (found-delegated-vars). */
	private variablesOn(delegate: Host): LazyDict {
		const {scope} = this.evaluation;
		const ownName = scope.get('inventory_hostname')!;
		return new HostView(scope.on(delegate).with([['inventory_hostname', ownName]]));
	}

	private type(): Value {
		const names = ['ansible_connection'];
		const own = this.ofTarget(names);
		const {connection = 'ssh'} = this.evaluation.world.program.options;
		const type = own ?? this.fromKeyword('connection', names, connection);
		// With a delegate, the variable does not tell of `connection: local`.
		return own === undefined && this.delegate && type === 'local' ? 'ssh' : type;
	}

	/** The first of these variables that is set on the host that the task connects to. */
	private ofTarget(names: readonly string[]): Value | undefined {
		const {
			delegate,
			evaluation: {scope},
		} = this;
		const view =
			delegate && ((scope.get('hostvars') as LazyDict).get(delegate.name) as LazyDict | undefined);
		const value = names
			.map(name => (delegate ? view?.get(name) : scope.defined(name)))
			.find(value => value !== undefined);
		return value === undefined ? undefined : renderOptional(value, view?.scope ?? scope);
	}

	/**
	The keyword may be written in terms of the very variable that it sets, which then has its default.
	*/
	private fromKeyword(
		keyword: 'connection' | 'remote_user',
		names: readonly string[],
		fallback: Value,
	): Value {
		const {task, play, scope} = this.evaluation;
		const setting = settingOf(keyword, task, play);
		return (
			(setting && renderOptional(setting.value, scope.with(names.map(name => [name, fallback])))) ??
			fallback
		);
	}
}
