// Many tasks differ from host to host only by `{{ inventory_hostname }}` in a module's arguments.
// Printing that name cannot fail. So where nothing looks at the text, the name is not read, and the
// memo lets all the hosts share one evaluation.
import {cached} from '../../base/cached.js';
import type {Task} from '../../project/playbook.js';
import {isDict} from '../../template/convert.js';
import {Template, type Value} from '../../template/values.js';
import {traitsOf} from '../modules/traits.js';
import type {Evaluation} from './execution.js';
import {settingOf} from './keywords.js';

const hostName = /{{ *inventory_hostname *}}/g;
const plainPrint = /{{ *[\w.]+ *}}/g;

/** The modules whose stand-ins act on their arguments, beside those that render a file. */
const argumentReaders = new Set(['pause', 'async_status']);

const namelessArguments = new WeakMap<Task, Value>();

/** Only a template that does no more than print variables is sure to have no use for the name. */
function withoutHostName(value: Value): Value {
	const onlyPrints =
		value instanceof Template && !/[{}]/.test(value.source.replaceAll(plainPrint, ''));
	return onlyPrints ? new Template(value.source.replaceAll(hostName, 'host'), value.at) : value;
}

function namelessArgumentsOf({args, module}: Task): Value {
	const {name, rendersFile} = traitsOf(module);
	if (!isDict(args) || rendersFile || argumentReaders.has(name)) {
		return args;
	}

	return new Map(
		[...args].map(([key, value]) => [key, key === 'status_code' ? value : withoutHostName(value)]),
	);
}

/** What to render for a module that is stood in for: its arguments, or some that fail alike. */
export function argumentsToRender({task, play, fault, world: {program}}: Evaluation): Value {
	const reader = program.pairing.readerFor(task);
	// A failure and check mode both quote the command, and no_log makes secrets of what is read.
	const isQuoted = Boolean(fault ?? settingOf('check_mode', task, play) ?? program.options.check);
	const isExamined = reader !== undefined && !reader.ignoresArguments;
	return isQuoted || isExamined || settingOf('no_log', task, play)
		? task.args
		: cached(namelessArguments, task, () => namelessArgumentsOf(task));
}
