import type {Dict} from '../../template/values.js';
import {argument} from '../task/arguments.js';
import type {Attempt} from '../task/execution.js';
import type {Traits} from './traits.js';

/** A command that was not run still reports success, and no output. */
const notRun: Attempt['fields'] = [
	['rc', 0],
	['stdout', ''],
	['stderr', ''],
	['stdout_lines', []],
	['stderr_lines', []],
	['start', null],
	['end', null],
	['delta', null],
];

/** What a module that does not support check mode reports under it. */
export function checkModeReport({name}: Traits, args: Dict): Attempt {
	const isGuarded = argument(args, 'creates', 'removes') !== undefined;
	const command = argument(args, '_raw_params', 'cmd', 'argv') ?? null;
	return {
		status: isGuarded ? 'ok' : 'skipped',
		isChanged: isGuarded,
		message: isGuarded ? undefined : 'It would have run, if not in check mode',
		fields: name === 'command' || name === 'shell' ? [...notRun!, ['cmd', command]] : undefined,
	};
}
