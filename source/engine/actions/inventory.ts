import {parseAddress} from '../../project/inventory/addresses.js';
import {toText} from '../../template/convert.js';
import {render} from '../../template/render.js';
import {Unknown, type Value} from '../../template/values.js';
import {writtenArgument, writtenText} from '../../project/tasks/as-written.js';
import {argument, renderArguments, toNames} from '../task/arguments.js';
import type {Attempt, Evaluation} from '../task/execution.js';
import {misuse} from './messages.js';

const nameArguments = ['name', 'hostname', 'host'];
const groupArguments = ['groups', 'groupname', 'group'];

/** An unknown name puts no host anywhere, unless it is answered. */
function known(
	value: Value | undefined,
	names: string[],
	{task, scope, assumptions}: Evaluation,
): Value | undefined {
	if (!(value instanceof Unknown)) {
		return value;
	}

	const written = names.map(name => writtenArgument(task, name)).find(Boolean) ?? value.subject;
	const answer = assumptions.settle(
		{
			kind: 'group',
			at: task.at,
			expression: writtenText(written),
			unknown: value,
			assumed: null,
		},
		scope,
	);
	return typeof answer === 'string' ? answer : undefined;
}

export function addHost(evaluation: Evaluation): Attempt {
	const args = renderArguments(evaluation, render);
	if (argument(args, ...nameArguments) === undefined) {
		throw misuse('add_host needs a name', evaluation);
	}

	const address = known(argument(args, ...nameArguments), nameArguments, evaluation);
	if (address === undefined) {
		return {status: 'ok'};
	}

	const {name, port} = parseAddress(toText(address)) ?? {name: toText(address)};
	const variables = new Map(
		[...(args as Map<string, Value>)].filter(
			([key]) => !['name', 'hostname', 'groupname', 'groups'].includes(key),
		),
	);
	if (port) {
		variables.set('ansible_ssh_port', port).set('ansible_port', port);
	}

	const groups = toNames(known(argument(args, ...groupArguments), groupArguments, evaluation));
	return {
		status: 'ok',
		writes: [
			{
				kind: 'add_host',
				name,
				groups,
				variables,
			},
		],
	};
}

export function groupBy(evaluation: Evaluation): Attempt {
	const args = renderArguments(evaluation, render);
	if (!args.has('key')) {
		throw misuse('group_by needs a key', evaluation);
	}

	const key = known(args.get('key'), ['key'], evaluation);
	const toGroup = (name: string) => name.replaceAll(' ', '-');
	const parents = toNames(known(args.get('parents'), ['parents'], evaluation) ?? 'all').map(name =>
		toGroup(name),
	);
	return key === undefined
		? {status: 'ok'}
		: {status: 'ok', writes: [{kind: 'group_by', group: toGroup(toText(key)), parents}]};
}
