import type {Rule} from '../../setup/rules.js';
import {builtin, collection, github, windowsCmdlet} from './documentation-links.js';

const tldr = (page: string) => github('tldr-pages/tldr', `pages/${page}.md`);
const powershell = (cmdlet: string) =>
	github(
		'MicrosoftDocs/PowerShell-Docs',
		`reference/7.5/Microsoft.PowerShell.Management/${cmdlet}.md`,
	);
const systemctl = github('systemd/systemd', 'man/systemctl.xml');

/** A stop is a drain only where the playbook starts the service again. */
const service = {pair: 'service', alone: 'neither'} as const;
const compose = {pair: 'service:compose', alone: 'neither'} as const;

/** A rule for a program that takes `stop`, `start` or `restart`, which `{}` stands for. */
const verbs = (patterns: readonly string[], example: string) => {
	const withVerb = (verb: string) => patterns.map(pattern => pattern.replace('{}', verb));
	return {
		command: {out: withVerb('stop'), back: withVerb('start|restart'), restart: withVerb('restart')},
		example: {
			out: example.replace('{}', 'stop'),
			back: example.replace('{}', 'start'),
			restart: example.replace('{}', 'restart'),
		},
	};
};

const states = {
	arguments: {
		out: {state: 'stopped'},
		back: {state: 'started|restarted'},
		restart: {state: 'restarted'},
	},
	example: {
		out: {name: 'shop', state: 'stopped'},
		back: {name: 'shop', state: 'started'},
		restart: {name: 'shop', state: 'restarted'},
	},
};

const running = ['started|healthy', null];

export const services: readonly Rule[] = [
	{
		...service,
		module: ['service', 'systemd', 'systemd_service', 'sysvinit'],
		// These start a service that they are asked to reload and find stopped.
		arguments: {
			...states.arguments,
			back: {state: 'started|restarted|reloaded'},
			reload: {state: 'reloaded'},
		},
		which: ['name', 'service', 'unit'],
		example: {...states.example, reload: {name: 'shop', state: 'reloaded'}},
		docs: [builtin('service'), builtin('systemd_service')],
	},
	{
		...service,
		command: {
			out: ['systemctl stop <which>...', 'systemctl disable|mask --now <which>...'],
			back: [
				'systemctl start|restart|reload-or-restart <which>...',
				'systemctl enable --now <which>...',
			],
			restart: 'systemctl restart|try-restart <which>...',
			reload: 'systemctl reload|reload-or-restart|try-reload-or-restart <which>...',
		},
		example: {
			out: 'systemctl disable --now shop.service',
			back: 'sudo systemctl enable --now shop',
			restart: 'systemctl daemon-reload && systemctl --no-block restart shop',
			reload: 'systemctl reload shop',
		},
		docs: systemctl,
	},
	{
		...service,
		...verbs(['service|rc-service|invoke-rc.d <which> {}'], '/etc/init.d/shop {}'),
		docs: [tldr('linux/service'), tldr('linux/rc-service')],
	},
	{
		...service,
		command: {reload: ['service|rc-service|invoke-rc.d <which> reload', 'nginx -s=reload']},
		example: {reload: 'service shop reload'},
		docs: tldr('linux/service'),
	},
	{
		...service,
		module: ['supervisorctl', 'monit', 'runit'],
		...states,
		which: 'name',
		docs: ['supervisorctl', 'monit', 'runit'].map(name => collection('community.general', name)),
	},
	{
		...service,
		...verbs(
			['supervisorctl|monit {} <which>...'],
			'supervisorctl -c /etc/supervisord.conf {} shop',
		),
		docs: [
			github('Supervisor/supervisor', 'docs/running.rst'),
			github('arnaudsj/monit', 'monit.pod'),
		],
	},
	{
		...service,
		module: ['docker_container', 'podman_container'],
		arguments: {
			out: {state: 'stopped|absent'},
			back: {state: running},
			// A container whose image or settings differ is made anew. One that ends is only a job.
			restart: [
				{state: running, 'restart|force_restart|recreate': true},
				{state: running, image: '*', detach: [true, null], 'cleanup|auto_remove': [false, null]},
			],
		},
		which: 'name',
		example: {...states.example, restart: {name: 'shop', restart: true}},
		docs: [
			collection('community.docker', 'docker_container'),
			github('containers/ansible-podman-collections', 'plugins/modules/podman_container.py'),
		],
	},
	{
		...service,
		...verbs(
			['docker|podman {} <which>...', 'docker|podman container {} <which>...'],
			'docker {} shop',
		),
		docs: github('docker/cli', 'docs/reference/commandline/container_stop.md'),
	},
	{
		// Without a name of its own, a `docker rm` that a pipe feeds would stand for every service.
		pair: 'service:container',
		alone: 'neither',
		command: {
			out: ['docker|podman rm -f <which>...', 'docker|podman rm --force <which>...'],
			back: 'docker|podman run --name',
		},
		which: '--name',
		example: {out: 'docker rm -f shop', back: 'docker run -d --name shop shop:2'},
		docs: ['rm', 'run'].map(verb =>
			github('docker/cli', `docs/reference/commandline/container_${verb}.md`),
		),
	},
	{
		...service,
		module: ['kolla_container', 'kolla_docker'],
		arguments: {
			out: {action: 'stop_container*'},
			back: {action: 'start_container|*restart_container'},
			restart: {action: '*restart_container'},
		},
		which: 'name',
		example: {
			out: {action: 'stop_container'},
			back: {action: 'start_container'},
			restart: {action: 'recreate_or_restart_container'},
		},
		docs: github('openstack/kolla-ansible', 'ansible/library/kolla_container.py'),
	},
	{
		...compose,
		module: ['docker_compose_v2', 'docker_compose'],
		arguments: {
			out: [{state: 'stopped|absent'}, {stopped: true}],
			back: {state: ['present|restarted', null]},
			restart: [
				{state: 'restarted'},
				{restarted: true},
				{state: ['present', null], recreate: ['auto|smart|always', null]},
			],
		},
		example: {
			out: {state: 'absent'},
			back: {project_src: '/srv/shop', recreate: 'never'},
			restart: {state: 'restarted'},
		},
		docs: collection('community.docker', 'docker_compose_v2'),
	},
	{
		...compose,
		command: {
			out: ['docker|podman compose stop|down', 'docker-compose|podman-compose stop|down'],
			back: [
				'docker|podman compose up|start|restart',
				'docker-compose|podman-compose up|start|restart',
			],
			restart: [
				'docker|podman compose restart',
				'docker|podman compose up !--no-recreate',
				'docker-compose|podman-compose restart',
				'docker-compose|podman-compose up !--no-recreate',
			],
		},
		example: {
			out: 'docker compose -f shop.yml down',
			back: 'docker-compose up -d --no-recreate',
			restart: 'docker compose restart',
		},
		docs: ['compose', 'compose_up'].map(page =>
			github('docker/compose', `docs/reference/${page}.md`),
		),
	},
	{
		pair: 'service:tomcat',
		alone: 'neither',
		command: {out: 'shutdown.sh', back: 'startup.sh'},
		example: {out: '/opt/tomcat/bin/shutdown.sh', back: '/opt/tomcat/bin/startup.sh'},
		docs: github('apache/tomcat', 'RUNNING.txt'),
	},
	{
		...service,
		module: 'win_service',
		...states,
		which: 'name',
		docs: collection('ansible.windows', 'win_service'),
	},
	{
		...service,
		module: [
			'win_iis_webapppool',
			'win_iis_website',
			'microsoft.iis.web_app_pool',
			'microsoft.iis.website',
		],
		...states,
		which: 'name',
		docs: [
			collection('community.windows', 'win_iis_webapppool'),
			github('ansible-collections/microsoft.iis', 'plugins/modules/web_app_pool.yml'),
		],
	},
	{
		...service,
		command: {
			out: ['Stop-Service|Stop-WebAppPool|Stop-Website <which>', 'net|sc stop <which>'],
			back: [
				'Start-Service|Start-WebAppPool|Start-Website|Restart-Service <which>',
				'net|sc start <which>',
			],
			restart: 'Restart-Service <which>',
		},
		which: '-Name',
		example: {
			out: 'Stop-Service -Force -Name shop',
			back: 'net start shop',
			restart: 'Restart-Service shop',
		},
		docs: [
			powershell('Stop-Service'),
			windowsCmdlet('WebAdministration/Stop-WebAppPool'),
			tldr('windows/net'),
		],
	},
	{
		pair: 'service:w3svc',
		alone: 'neither',
		command: {
			out: 'iisreset /stop',
			back: 'iisreset /start',
			restart: ['iisreset /restart', 'iisreset !/stop !/start !/status'],
		},
		example: {out: 'iisreset /stop', back: 'iisreset.exe /start', restart: 'iisreset /noforce'},
		// A copy of what `iisreset /?` prints.
		docs: 'https://pastebin.com/175dD64C',
	},
	{
		pair: 'host',
		module: ['reboot', 'win_reboot'],
		arguments: {restart: {}},
		example: {restart: {reboot_timeout: 600}},
		docs: [builtin('reboot'), collection('ansible.windows', 'win_reboot')],
	},
	{
		pair: 'host',
		module: ['lxc_container', 'lxd_container'],
		arguments: states.arguments,
		host: 'name',
		alone: 'neither',
		example: {
			out: {name: 'h01', state: 'stopped'},
			back: {name: 'h01', state: 'started'},
			restart: {name: 'h01', state: 'restarted'},
		},
		docs: ['lxc_container', 'lxd_container'].map(name => collection('community.general', name)),
	},
	{
		pair: 'host',
		module: 'win_updates',
		arguments: {restart: {reboot: true, state: ['installed', null]}},
		example: {restart: {reboot: true}},
		docs: collection('ansible.windows', 'win_updates'),
	},
	{
		pair: 'host',
		command: {
			restart: [
				'reboot',
				'shutdown -r',
				'shutdown --reboot',
				'systemctl reboot|kexec',
				'Restart-Computer !-ComputerName',
			],
		},
		example: {restart: 'sleep 2 && /sbin/shutdown -r now'},
		docs: [systemctl, tldr('linux/shutdown'), powershell('Restart-Computer')],
	},
];
