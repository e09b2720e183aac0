import type {Half} from './half.js';

// Most names with "enable" or "disable" are no such step, so a name must say all of it: the verb first, then a host, then the place.
// The groups capture, since V8 unrolls those that do not, and compiling them would be a sixth of a small run.
const host = String.raw`((the|this|each|a) )?([\w-]+ ){0,2}?((web|app)?(host|node|server|instance|backend|member|machine|worker|target)s?( @)?|it|@)`;
const balancer = String.raw`((the|its|our) )?([\w@-]+ ){0,2}?(load[ -]?balanc(er|ing)|balancer|[aen]?lb|haproxy|f5|netscaler|pool|rotation|target group)s?\b(?! (group|config))`;
const alerts = String.raw`((the|all) )?([\w@-]+ )?(alerts?|alerting|alarms|monitoring)( (for|on|in|during|again|while|before|after)\b.*)?$`;

const rules: ReadonlyArray<readonly [Half, RegExp]> = [
	[
		{family: 'named', direction: 'out'},
		new RegExp(
			[
				`^(drain|cordon)( and (drain|cordon))?( ${host}| traffic| connections)?($| (from|in|on|at) (${balancer}|${host}$)| (before|for) )`,
				`^(remove|take|pull|disable|de-?register|unregister|detach|drop)( ${host})? (from|out of|off|in|on) ${balancer}`,
				`^(remove|take|pull)( ${host})? (from|out of) service$`,
			].join('|'),
		),
	],
	[
		{family: 'named', direction: 'back'},
		new RegExp(
			[
				`^(undrain|uncordon)( ${host})?($| (in|on|at|after) )`,
				`^(return|put|bring|restore|(re-?)?(add|enable|register|attach|join))( ${host})?( back)?( ${host})? (to|in|into|on|with) (${balancer}|service$)`,
			].join('|'),
		),
	],
	[
		{family: 'alerts', direction: 'out'},
		new RegExp(`^(silence|mute|disable|suppress|pause|snooze|turn off) ${alerts}`),
	],
	[
		{family: 'alerts', direction: 'back'},
		new RegExp(`^(un-?silence|un-?mute|unpause|(re-?)?enable|resume|restore|turn on) ${alerts}`),
	],
];

/** These look, wait or steer, whatever they are called. */
const bystanders =
	/^(?:wait_for.*|pause|set_fact|assert|fail|meta|stat|slurp|add_host|group_by|setup|gather_facts|(?:include|import).*|.*_(?:info|facts))$/;

export function halfOfName(name: string, module: string): Half | undefined {
	if (name.length > 200 || bystanders.test(module)) {
		return undefined;
	}

	const words = name
		.replaceAll(/{{.*?}}/g, '@')
		.replace(/^.*[|:] /, '')
		.replaceAll(/\(.*?\)|["'.!]/g, '')
		.replaceAll(/\s+/g, ' ')
		.trim()
		.toLowerCase();
	return rules.find(([, pattern]) => pattern.test(words))?.[0];
}
