import type {Family, Half} from './half.js';

type Rule = {readonly family: Family; readonly pattern: RegExp; readonly out: readonly string[]};

/** Between a tool and its verb: options, but no other command. Bounded, since the text is the user's. */
const gap = String.raw`[^|;&\n]{0,400}?\s`;
const word = String.raw`["']?(?<detail>\{\{[^}]*\}\}|[\w@.-]+)`;
const rule = (family: Family, out: string[], source: string): Rule => ({
	family,
	out,
	pattern: new RegExp(source, 'g'),
});

const rules = [
	rule(
		'kubernetes',
		['cordon', 'drain'],
		String.raw`(?:kubectl|\boc\b)${gap}(?<verb>cordon|drain|uncordon)(?=\s)(?<rest>[^|;&]*)`,
	),
	rule(
		'haproxy',
		['disable'],
		String.raw`\b(?<verb>disable|enable) server ${word}/(?<rest>[\w.-]*)`,
	),
	rule(
		'haproxy',
		['drain', 'maint'],
		String.raw`\bset server ${word}/(?<rest>[^|;&]{1,200}?) state (?<verb>drain|maint|ready)\b`,
	),
	rule(
		'aws',
		['deregister'],
		String.raw`\belb(?:v2)? (?<verb>deregister|register)-(?:targets|instances)`,
	),
	rule('consul', ['enable'], String.raw`\bconsul maint(?:${gap}|\s)--?(?<verb>enable|disable)\b`),
	rule('cassandra', ['drain'], String.raw`nodetool${gap}(?<verb>drain)\b`),
	rule('rabbitmq', ['drain'], String.raw`rabbitmq-upgrade${gap}(?<verb>drain|revive)\b`),
	rule(
		'service',
		['stop'],
		String.raw`\bsystemctl\s+(?:--?\S+\s+)*(?<verb>stop|start|restart)\s+${word}`,
	),
	rule(
		'service',
		['stop'],
		String.raw`(?:\bservice\s+|/etc/init\.d/)${word}["']?\s+(?<verb>stop|start|restart)\b`,
	),
	rule('alerts', ['add'], String.raw`amtool${gap}silence\s+(?<verb>add|expire)\b`),
	rule('ceph', ['set'], String.raw`\bosd\s+(?<verb>set|unset)\s+(?=no|\{\{)${word}`),
	rule('patroni', ['pause'], String.raw`patronictl${gap}(?<verb>pause|resume)\b`),
	rule(
		'shards',
		['none', 'primaries', 'new_primaries'],
		String.raw`allocation\W{1,8}enable\W{1,8}(?<verb>none|primaries|new_primaries|all|null)\b`,
	),
];

const tools =
	/kubectl|\boc\b|able server|set server|\belb|consul maint|nodetool|rabbitmq-upgrade|systemctl|\bservice\s|init\.d|amtool|\bosd\s|patronictl|allocation/;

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
