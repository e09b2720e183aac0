import type {Family, Half} from './half.js';

type Rule = {
	readonly family: Family;
	readonly tool: string;
	readonly pattern: RegExp;
	readonly out: readonly string[];
};

/** Between a tool and its verb: options, but no other command. Bounded, since the text is the user's. */
const gap = String.raw`[^|;&\n]{0,400}?\s`;
const word = String.raw`["']?(?<detail>\{\{[^}]*\}\}|[\w@.-]+)`;

/** `tool` is the start of the pattern: the part that is written out even where the verb is not. */
const rule = (family: Family, out: string[], tool: string, rest: string): Rule => ({
	family,
	out,
	tool,
	pattern: new RegExp(`(?:${tool})${rest}`, 'g'),
});

const rules = [
	rule(
		'kubernetes',
		['cordon', 'drain'],
		String.raw`kubectl|\boc\b`,
		String.raw`${gap}(?<verb>cordon|drain|uncordon)(?=\s)(?<rest>[^|;&]*)`,
	),
	rule(
		'haproxy',
		['disable'],
		'able server',
		String.raw`(?<=\b(?<verb>disable|enable) server) ${word}/(?<rest>[\w.-]*)`,
	),
	rule(
		'haproxy',
		['drain', 'maint'],
		String.raw`\bset server`,
		String.raw` ${word}/(?<rest>[^|;&]{1,200}?) state (?<verb>drain|maint|ready)\b`,
	),
	rule(
		'aws',
		['deregister'],
		String.raw`\belb`,
		'(?:v2)? (?<verb>deregister|register)-(?:targets|instances)',
	),
	rule(
		'consul',
		['enable'],
		String.raw`\bconsul maint`,
		String.raw`(?:${gap}|\s)--?(?<verb>enable|disable)\b`,
	),
	rule('cassandra', ['drain'], 'nodetool', String.raw`${gap}(?<verb>drain)\b`),
	rule('rabbitmq', ['drain'], 'rabbitmq-upgrade', String.raw`${gap}(?<verb>drain|revive)\b`),
	rule(
		'service',
		['stop'],
		String.raw`\bsystemctl`,
		String.raw`\s+(?:--?\S+\s+)*(?<verb>stop|start|restart)\s+${word}`,
	),
	rule(
		'service',
		['stop'],
		String.raw`\bservice\s+|/etc/init\.d/`,
		String.raw`${word}["']?\s+(?<verb>stop|start|restart)\b`,
	),
	rule('alerts', ['add'], 'amtool', String.raw`${gap}silence\s+(?<verb>add|expire)\b`),
	rule('ceph', ['set'], String.raw`\bosd\s+`, String.raw`(?<verb>set|unset)\s+(?=no|\{\{)${word}`),
	rule('patroni', ['pause'], 'patronictl', String.raw`${gap}(?<verb>pause|resume)\b`),
	rule(
		'shards',
		['none', 'primaries', 'new_primaries'],
		'allocation',
		String.raw`\W{1,8}enable\W{1,8}(?<verb>none|primaries|new_primaries|all|null)\b`,
	),
];

const tools = new RegExp(rules.map(({tool}) => tool).join('|'));

/** Whether some rendering of this command line could be half of a pair. */
export const mentionsTool = (command: string): boolean => tools.test(command);

export function halvesOfCommand(command: string): Half[] {
	if (!mentionsTool(command) || /--dry-run(?!=none)|--help\b/.test(command)) {
		return [];
	}

	const line = command.replaceAll(/\\\r?\n/g, ' ');
	const found = rules.flatMap(({family, pattern, out}) =>
		[...line.matchAll(pattern)].map(({groups, index}) => {
			const direction = out.includes(groups!.verb!) ? 'out' : 'back';
			const half: Half = {
				family,
				direction,
				detail: groups!.detail,
				subjects: groups!.rest?.split(/[\s"']+/),
			};
			return {half, index};
		}),
	);
	return found.sort((a, b) => a.index - b.index).map(({half}) => half);
}
