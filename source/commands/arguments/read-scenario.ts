import path from 'node:path';
import {profileNamed} from '../../setup/option-values.js';
import type {Machine} from '../../base/machine.js';
import {usageError} from '../../setup/fault-flags.js';
import type {Setup} from '../../setup/setup.js';
import type {SourceFile} from '../../base/position.js';
import {Disk} from '../../project/files/cached-files.js';
import {alterScenario} from '../../scenario/alter-runs.js';
import {loadScenario} from '../../scenario/load.js';
import type {Scenario} from '../../scenario/scenario.js';
import type {CommandContext} from '../context.js';
import type {Arguments} from './parse-arguments.js';
import {withFlags} from './read-setup.js';

/** A path in a flag starts at the working folder, while a scenario's own start at its folder. */
function withAbsolutePaths(args: Arguments, folder: string): Arguments {
	const all = (flag: string) =>
		args.all(flag).map(value => {
			if (flag === 'roles-path' || (flag === 'facts' && !profileNamed(value))) {
				return value
					.split(path.delimiter)
					.map(name => path.resolve(folder, name))
					.join(path.delimiter);
			}

			if (flag === 'inventory') {
				return value.includes(',') ? value : path.resolve(folder, value);
			}

			return flag === 'extra-vars' || flag === 'limit'
				? value.replace(/^@(.+)$/s, (_, name: string) => `@${path.resolve(folder, name)}`)
				: value;
		});
	return {...args, all, last: flag => all(flag).at(-1)};
}

export const readAgain = (file: SourceFile, machine: Machine): SourceFile => ({
	...new Disk({machine, folder: path.dirname(file.path)}).read(file.path),
	name: file.name,
});

/** A scenario, with the command's flags added to each of its runs. */
export function scenarioWithFlags(
	file: SourceFile,
	args: Arguments,
	{folder, machine}: CommandContext,
	after: Pick<Setup, 'leftOpen'> = {},
): Scenario {
	if (args.positionals.length > 1) {
		throw usageError(
			`${file.name} is a scenario, and names its own playbooks.`,
			'To run several scenarios, name their folder.',
		);
	}

	const flags = withAbsolutePaths(args, folder);
	const change = (setup: Setup) => ({...withFlags(setup, flags), ...after});
	const load = (source: SourceFile): Scenario => ({
		...alterScenario(loadScenario(source, machine), change),
		reread: () => load(readAgain(source, machine)),
	});
	return load(file);
}
