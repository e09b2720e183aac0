import {cached} from '../base/cached.js';
import {isInclude} from '../project/tasks/as-written.js';
import {bareModuleName} from '../project/playbook/module-names.js';
import type {Half} from './half.js';

// Most names with "enable" or "disable" are no such step, so a name that counts by itself must say
// all of it: the verb first, then a host, then the place. That takes more than a rule's phrases can
// say. The groups capture, since V8 unrolls those that do not, which is slow to compile.
const article = '((the|this|each|a|its|our|all) )?';
const hostNoun = '(web|app)?(host|node|server|instance|backend|member|machine|worker|target)s?';
const host = String.raw`${article}([\w-]+ ){0,2}?(${hostNoun}( @)?|it|@)`;
const balancerNoun =
	'load[ -]?balanc(er|ing)|balancer|[aen]?lb|haproxy|f5|netscaler|pool|rotation|target group';
const balancer = String.raw`${article}([\w@-]+ ){0,2}?(${balancerNoun})s?\b(?! (group|config))`;
const occasion = String.raw`( (for|on|in|during|again|while|before|after)\b.*)?$`;
const alerts = String.raw`${article}([\w@-]+ )?(alerts?|alerting|alarms|monitoring)${occasion}`;

/** A kind of name: one of some verbs, and then the rest. It is compiled when a verb is met. */
function plainName(half: Half, verbs: string, rest: string) {
	return {half, verbs: verbs.split('|'), source: `^(${verbs})${rest}`};
}

const pool = {family: 'named', affects: 'serving', alone: 'both'} as const;
const guard = {family: 'alerts', affects: 'guard', alone: 'neither'} as const;
const drained = `( and (drain|cordon))?( ${host}| traffic| connections)?`;
const plainNames = [
	plainName(
		{...pool, direction: 'out'},
		'drain|cordon',
		`${drained}($| (from|in|on|at) (${balancer}|${host}$)| (before|for) )`,
	),
	plainName(
		{...pool, direction: 'out'},
		'remove|take|pull|disable|deregister|de-register|unregister|detach|drop',
		`( ${host})? ((from|out of|off|in|on) ${balancer}|(from|out of) service$)`,
	),
	plainName({...pool, direction: 'back'}, 'undrain|uncordon', `( ${host})?($| (in|on|at|after) )`),
	plainName(
		{...pool, direction: 'back'},
		'return|put|bring|restore|add|enable|register|attach|join|' +
			're-add|re-enable|re-register|re-attach|re-join|readd|reenable|reregister|reattach|rejoin',
		`( ${host})?( back)?( ${host})? (to|in|into|on|with) (${balancer}|service$)`,
	),
	plainName(
		{...guard, direction: 'out'},
		'silence|mute|disable|suppress|pause|snooze|turn off',
		` ${alerts}`,
	),
	plainName(
		{...guard, direction: 'back'},
		'unsilence|un-silence|unmute|un-mute|unpause|enable|re-enable|reenable|resume|restore|turn on',
		` ${alerts}`,
	),
];
const compiled = new Map<string, RegExp>();

const bystanders = new Set(
	`add_host assert debug fail gather_facts group_by include_vars meta pause ping set_fact set_stats
	setup slurp stat validate_argument_spec`.split(/\s+/),
);

/** Whether the module only looks, waits or steers, whatever its task is called. */
export function isBystander(module: string): boolean {
	const bare = bareModuleName(module);
	return bystanders.has(bare) || isInclude(bare) || /wait_for|_(?:info|facts)$/.test(bare);
}

const longestName = 200;

/** A name in lower case, without its prefix or its asides, and with `@` for each template. */
export const plainWords = (name: string): string =>
	name.length > longestName
		? ''
		: name
				.replaceAll(/{{.*?}}/g, '@')
				.replace(/^.*[|:] /, '')
				.replaceAll(/\(.*?\)|["'.!]/g, '')
				.replaceAll(/\s+/g, ' ')
				.trim()
				.toLowerCase();

export const halfOfPlainName = (words: string): Half | undefined =>
	plainNames.find(
		({verbs, source}) =>
			verbs.some(verb => words.startsWith(verb)) &&
			cached(compiled, source, () => new RegExp(source)).test(words),
	)?.half;
