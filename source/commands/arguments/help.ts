import {commands, defaultCommand, type Command} from '../commands.js';
import {connectionFlags, generalFlags, type FlagGroup} from './flags.js';

function table(rows: ReadonlyArray<readonly [string, string]>): string[] {
	const width = Math.max(...rows.map(([left]) => left.length));
	return rows.map(([left, right]) => `  ${left.padEnd(width)}  ${right}`);
}

function groupLines(group: FlagGroup): string[] {
	if (group === connectionFlags) {
		return ['  Connection flags (-u, -b, --private-key, ...) are accepted and change nothing.'];
	}

	const rows = Object.entries(group.flags).flatMap(([name, {short, value, help}]) =>
		help
			? [[`${short ? `-${short}, ` : ''}--${name}${value ? ` ${value}` : ''}`, help] as const]
			: [],
	);
	return ['', group.title, ...table(rows)];
}

export function helpFor(command: Command): string {
	const others = command === defaultCommand ? [...commands.values()] : [];
	const examples = [...command.examples, ...others.map(({examples}) => examples[0]!)];
	return [
		'A flight simulator for Ansible rolling updates. It runs nothing on any host.',
		'',
		'Examples',
		...examples.flatMap(([about, line]) => [`  # ${about}`, `  rollscope ${line}`.trimEnd()]),
		'',
		'Usage',
		...table([command, ...others].map(({usage, summary}) => [`rollscope ${usage}`, summary])),
		...(others.length > 0
			? ['  Each command has its own --help, with more examples and its flags.']
			: []),
		...[...command.flags, generalFlags].flatMap(group => groupLines(group)),
		'',
	].join('\n');
}
