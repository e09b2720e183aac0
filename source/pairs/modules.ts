import {isCommandModule} from '../project/playbook/module-names.js';
import {halvesOfCommand, mentionsTool} from './commands.js';
import type {Family, Half} from './half.js';

/** An argument as text, whether as written or as rendered. */
export type ReadArgument = (name: string) => string | undefined;

type Rule = {
	readonly family: Family;
	readonly modules: readonly string[];
	/** The argument that tells the direction, and what it is when left out. */
	readonly verb?: string;
	readonly usual?: string;
	readonly out: readonly string[];
	readonly back: readonly string[];
	readonly detail?: readonly string[];
	readonly subject?: readonly string[];
};

const rules: readonly Rule[] = [
	{
		family: 'haproxy',
		modules: ['haproxy'],
		out: ['disabled', 'drain'],
		back: ['enabled'],
		detail: ['backend'],
		subject: ['host'],
	},
	{
		family: 'netscaler',
		modules: ['netscaler'],
		verb: 'action',
		usual: 'disable',
		out: ['disable', 'disabled'],
		back: ['enable', 'enabled'],
		subject: ['name'],
	},
	{
		family: 'netscaler',
		modules: ['netscaler_server', 'netscaler_service', 'citrix_adc_server', 'citrix_adc_service'],
		verb: 'disabled',
		out: ['true', 'yes'],
		back: ['false', 'no'],
		subject: ['name'],
	},
	{
		family: 'f5',
		modules: ['bigip_pool_member', 'bigip_node'],
		out: ['disabled', 'forced_offline', 'offline'],
		back: ['enabled'],
		detail: ['pool'],
		subject: ['name', 'host'],
	},
	{
		family: 'aws',
		modules: ['ec2_elb', 'elb_instance', 'elb_target'],
		out: ['absent'],
		back: ['present'],
	},
	{
		family: 'kubernetes',
		modules: ['k8s_drain'],
		usual: 'drain',
		out: ['cordon', 'drain'],
		back: ['uncordon'],
		subject: ['name'],
	},
	{
		family: 'cassandra',
		modules: ['cassandra_drain'],
		usual: 'drain',
		out: ['drain'],
		back: [],
	},
	{
		family: 'rabbitmq',
		modules: ['rabbitmq_upgrade'],
		verb: 'action',
		out: ['drain'],
		back: ['revive'],
	},
	{
		family: 'service',
		modules: ['service', 'systemd', 'systemd_service', 'sysvinit', 'win_service', 'supervisorctl'],
		out: ['stopped'],
		back: ['started', 'restarted'],
		detail: ['name', 'service', 'unit'],
	},
	{
		family: 'alerts',
		modules: ['nagios'],
		verb: 'action',
		out: ['disable_alerts', 'silence', 'silence_nagios', 'downtime'],
		back: ['enable_alerts', 'unsilence', 'unsilence_nagios', 'delete_downtime'],
		subject: ['host'],
	},
	{
		family: 'alerts',
		modules: ['zabbix_maintenance', 'sensu_silence', 'grafana_silence', 'datadog_downtime'],
		usual: 'present',
		out: ['present'],
		back: ['absent'],
	},
	{
		family: 'ceph',
		modules: ['ceph_osd_flag'],
		usual: 'present',
		out: ['present'],
		back: ['absent'],
		detail: ['name'],
	},
];

const rulesByModule = new Map(rules.flatMap(rule => rule.modules.map(module => [module, rule])));

const commandOf = (read: ReadArgument) => read('_raw_params') ?? read('cmd') ?? read('argv') ?? '';

/** Whether a task with these arguments as written is worth reading once they are rendered. */
export function mayBeHalf(module: string, read: ReadArgument): boolean {
	return (
		rulesByModule.has(module) ||
		(isCommandModule(module) && mentionsTool(commandOf(read))) ||
		(module === 'uri' && /allocation|pause/.test(read('body') ?? ''))
	);
}

function halvesOfRequest(body: string): Half[] {
	const pause = /\bpause\W{1,4}(true|false)\b/i.exec(body)?.[1]?.toLowerCase();
	return pause
		? [{family: 'patroni', direction: pause === 'true' ? 'out' : 'back'}]
		: halvesOfCommand(body).filter(half => half.family === 'shards');
}

function halvesOfRule(rule: Rule, read: ReadArgument): Half[] {
	const verb = (read(rule.verb ?? 'state') ?? rule.usual ?? '').toLowerCase();
	if (!rule.out.includes(verb) && !rule.back.includes(verb)) {
		return [];
	}

	return [
		{
			family: rule.family,
			direction: rule.out.includes(verb) ? 'out' : 'back',
			detail: rule.detail?.map(name => read(name)).find(Boolean),
			isRetired: rule.family === 'service' && /^(?:false|no)$/i.test(read('enabled') ?? ''),
			subjects: rule.subject?.map(name => read(name)),
		},
	];
}

/** A host serves just as well while these are stopped. */
const housekeeping = new RegExp(
	String.raw`(?:^|[\W_])(?:${[
		'ntpd?|chronyd?|timesyncd|crond?|puppet|chef-client|salt-minion|unattended-upgrades|apt-daily|auditd|rsyslog',
		'exporter|ceph-crash|collectd|telegraf|filebeat|metricbeat|promtail|nrpe|(?:datadog|zabbix)-agent',
	].join('|')})(?:$|[\W_])`,
);

/** Starting Cassandra or RabbitMQ also ends its drain. */
function withServiceMeaning(half: Half): Half[] {
	if (half.family !== 'service') {
		return [half];
	}

	// The instances of a systemd unit are mostly named by what only a real run knows, so they count as one.
	const detail = half.detail?.replace(/\.service$/, '').replace(/^([\w.-]+)@.*/s, '$1') ?? '';
	if (housekeeping.test(detail)) {
		return [];
	}

	const family = /cassandra|scylla|\bdse\b/i.test(detail)
		? 'cassandra'
		: /rabbit/i.test(detail) && 'rabbitmq';
	return family && half.direction === 'back'
		? [
				{...half, detail},
				{family, direction: 'back'},
			]
		: [{...half, detail}];
}

export function halvesOfModule(module: string, read: ReadArgument): Half[] {
	if (module === 'uri') {
		return halvesOfRequest(read('body') ?? '');
	}

	const rule = rulesByModule.get(module);
	const halves = rule
		? halvesOfRule(rule, read)
		: isCommandModule(module)
			? halvesOfCommand(commandOf(read))
			: [];
	return halves.flatMap(half => withServiceMeaning(half));
}
