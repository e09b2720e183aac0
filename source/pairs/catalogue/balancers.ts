import type {Rule} from '../../setup/rules.js';
import {collection, github} from './documentation-links.js';

const f5 = (module: string) =>
	github(
		'F5Networks/f5-ansible',
		`ansible_collections/f5networks/f5_modules/plugins/modules/${module}.py`,
	);
const awsCli = (example: string) => github('aws/aws-cli', `awscli/examples/${example}.rst`);
const nginx = (page: string) =>
	github('nginx/documentation', `content/nginx/admin-guide/load-balancer/${page}.md`);
const proxysql = collection('community.proxysql', 'proxysql_backend_servers');

const file = 'path|dest';
const nginxFile = '*nginx*|*upstream*';

export const balancers: readonly Rule[] = [
	{
		pair: 'haproxy',
		module: 'haproxy',
		arguments: {
			out: [{state: 'disabled|drain'}, {state: 'enabled', weight: 0}],
			back: {state: 'enabled'},
		},
		which: 'backend',
		host: 'host',
		alone: 'both',
		example: {out: {state: 'enabled', weight: 0}, back: {state: 'enabled', weight: 100}},
		docs: collection('community.general', 'haproxy'),
	},
	{
		pair: 'haproxy',
		text: {
			out: ['disable server <which>/<host>', 'set server <which>/<host> state drain|maint'],
			back: ['enable server <which>/<host>', 'set server <which>/<host> state ready'],
		},
		alone: 'both',
		example: {
			out: 'echo "set server shop/h01 state drain" | socat stdio /run/haproxy.sock',
			back: 'echo "enable server shop/h01" | socat stdio /run/haproxy.sock',
		},
		docs: github('haproxy/haproxy', 'doc/management.txt'),
	},
	{
		pair: 'haproxy',
		text: {
			out: ['set weight <which>/<host> 0', 'set server <which>/<host> weight 0'],
			back: ['set weight <which>/<host> !0', 'set server <which>/<host> weight !0'],
		},
		example: {
			out: {cmd: 'socat stdio /run/haproxy.sock', stdin: 'set weight shop/h01 0%'},
			back: {cmd: 'socat stdio /run/haproxy.sock', stdin: 'set weight shop/h01 100%'},
		},
		docs: github('haproxy/haproxy', 'doc/management.txt'),
	},
	{
		pair: 'the NGINX upstream',
		text: {
			out: 'PATCH ... upstreams ... down|drain true',
			back: 'PATCH ... upstreams ... down|drain false',
		},
		example: {
			out: `curl -X PATCH -d '{"down": true}' http://lb1/api/9/http/upstreams/shop/servers/0`,
			back: `curl -X PATCH -d '{"down": false}' http://lb1/api/9/http/upstreams/shop/servers/0`,
		},
		docs: [
			nginx('dynamic-configuration-api'),
			github('nginx/documentation', 'content/nginx/admin-guide/yaml/v1/nginx_api.yaml'),
		],
	},
	{
		pair: 'the NGINX upstream',
		module: ['lineinfile', 'replace'],
		arguments: {
			out: [
				{[file]: nginxFile, 'line|replace': 'down'},
				{[file]: '*upstream*', state: 'absent'},
			],
			back: [
				{[file]: nginxFile, 'line|replace': 'server'},
				{[file]: nginxFile, regexp: 'down'},
			],
		},
		alone: 'neither',
		example: {
			out: {path: '/etc/nginx/conf.d/shop.conf', line: 'server h01:80 down;'},
			back: {path: '/etc/nginx/conf.d/shop.conf', line: 'server h01:80;'},
		},
		docs: nginx('http-load-balancer'),
	},
	{
		pair: 'the Apache balancer',
		module: 'apache2_mod_proxy',
		arguments: {out: {state: 'absent|disabled|drained'}, back: {state: 'present|enabled'}},
		host: 'member_host',
		example: {out: {state: 'drained,ignore_errors'}, back: {state: 'present'}},
		docs: collection('community.general', 'apache2_mod_proxy'),
	},
	{
		pair: 'ProxySQL',
		module: 'proxysql_backend_servers',
		arguments: {out: {status: 'OFFLINE_SOFT|OFFLINE_HARD'}, back: {status: 'ONLINE'}},
		which: 'hostgroup_id',
		host: 'hostname',
		example: {out: {status: 'OFFLINE_SOFT'}, back: {status: 'ONLINE'}},
		docs: proxysql,
	},
	{
		pair: 'ProxySQL',
		text: {
			out: 'update mysql_servers set status OFFLINE_SOFT|OFFLINE_HARD',
			back: 'update mysql_servers set status ONLINE',
		},
		example: {
			out: `mysql -e "UPDATE mysql_servers SET status='OFFLINE_SOFT' WHERE hostname='h01'"`,
			back: `mysql -e "UPDATE mysql_servers SET status='ONLINE' WHERE hostname='h01'"`,
		},
		docs: proxysql,
	},
	{
		pair: 'the F5 pool',
		module: ['bigip_pool_member', 'bigip_node'],
		arguments: {out: {state: 'disabled|forced_offline|offline'}, back: {state: 'enabled'}},
		which: 'pool',
		host: ['name', 'address', 'host'],
		alone: 'both',
		example: {out: {state: 'forced_offline'}, back: {state: 'enabled'}},
		docs: [f5('bigip_pool_member'), f5('bigip_node')],
	},
	{
		pair: 'the F5 pool',
		module: ['bigip_pool_member', 'bigip_node'],
		arguments: {out: {state: 'absent'}, back: {state: ['present', null]}},
		which: 'pool',
		host: ['name', 'address', 'host'],
		alone: 'neither',
		example: {out: {state: 'absent'}, back: {state: 'present'}},
		docs: f5('bigip_pool_member'),
	},
	{
		pair: 'the F5 pool',
		text: {
			out: 'ltm node|pool ... session user-disabled',
			back: 'ltm node|pool ... session user-enabled',
		},
		example: {
			out: 'tmsh modify ltm node h01 session user-disabled',
			back: 'tmsh modify ltm node h01 session user-enabled',
		},
		docs: f5('bigip_node'),
	},
	{
		pair: 'NetScaler',
		module: ['netscaler.adc.server', 'netscaler.adc.service', 'netscaler.adc.servicegroup'],
		arguments: {out: {state: 'disabled'}, back: {state: 'enabled'}},
		which: 'servicegroupname',
		host: ['name', 'servername'],
		example: {out: {state: 'disabled'}, back: {state: 'enabled'}},
		docs: github('netscaler/ansible-collection-netscaleradc', 'plugins/modules/server.py'),
	},
	{
		pair: 'NetScaler',
		module: ['netscaler_server', 'netscaler_service', 'citrix_adc_server', 'citrix_adc_service'],
		arguments: {out: {disabled: true}, back: {disabled: [false, null]}},
		host: 'name',
		example: {out: {disabled: 'yes'}, back: {disabled: false}},
		docs: collection('community.network', 'netscaler_server'),
	},
	{
		pair: 'NetScaler',
		module: 'netscaler',
		arguments: {out: {action: ['disable|disabled', null]}, back: {action: 'enable|enabled'}},
		host: 'name',
		alone: 'both',
		example: {out: {name: 'h01'}, back: {name: 'h01', action: 'enable'}},
		docs: github('ansible/ansible-examples', 'language_features/netscaler.yml'),
	},
	{
		pair: 'the AWS load balancer',
		module: ['elb_target', 'elb_instance', 'ec2_elb'],
		arguments: {out: {state: 'absent'}, back: {state: 'present'}},
		which: ['target_group_name', 'target_group_arn'],
		alone: 'both',
		example: {out: {state: 'absent'}, back: {state: 'present'}},
		docs: [collection('community.aws', 'elb_target'), collection('community.aws', 'elb_instance')],
	},
	{
		pair: 'the AWS load balancer',
		command: {
			out: 'aws elb|elbv2 deregister-targets|deregister-instances-*',
			back: 'aws elb|elbv2 register-targets|register-instances-*',
		},
		which: ['--target-group-arn', '--load-balancer-name'],
		alone: 'both',
		example: {
			out: 'aws elbv2 deregister-targets --target-group-arn shop --targets Id=i-1',
			back: 'aws elbv2 register-targets --target-group-arn shop --targets Id=i-1',
		},
		docs: [
			awsCli('elbv2/deregister-targets'),
			awsCli('elb/deregister-instances-from-load-balancer'),
		],
	},
	{
		pair: 'the Auto Scaling group',
		module: 'autoscaling_instance',
		arguments: {out: {state: 'standby'}, back: {state: ['present', null]}},
		example: {out: {state: 'standby'}, back: {state: 'present'}},
		docs: collection('amazon.aws', 'autoscaling_instance'),
	},
	{
		pair: 'the Auto Scaling group',
		command: {out: 'aws autoscaling enter-standby', back: 'aws autoscaling exit-standby'},
		example: {
			out: 'aws autoscaling enter-standby --instance-ids i-1',
			back: 'aws autoscaling exit-standby --instance-ids i-1',
		},
		docs: [awsCli('autoscaling/enter-standby'), awsCli('autoscaling/exit-standby')],
	},
	{
		pair: 'the Azure load balancer',
		command: {
			out: 'az network nic ip-config address-pool remove',
			back: 'az network nic ip-config address-pool add',
		},
		which: '--address-pool',
		example: {
			out: 'az network nic ip-config address-pool remove --address-pool shop',
			back: 'az network nic ip-config address-pool add --address-pool shop',
		},
		docs: 'https://learn.microsoft.com/cli/azure/network/nic/ip-config/address-pool',
	},
	{
		pair: 'Azure Traffic Manager',
		module: 'azure_rm_trafficmanagerendpoint',
		arguments: {out: {enabled: false}, back: {enabled: [true, null]}},
		host: 'name',
		example: {out: {enabled: false}, back: {enabled: true}},
		docs: collection('azure', 'azure_rm_trafficmanagerendpoint'),
	},
	{
		pair: 'the Google Cloud load balancer',
		command: {
			out: 'gcloud ... target-pools|unmanaged remove-instances <which>',
			back: 'gcloud ... target-pools|unmanaged add-instances <which>',
		},
		host: '--instances',
		example: {
			out: 'gcloud compute instance-groups unmanaged remove-instances shop --instances=h01',
			back: 'gcloud compute instance-groups unmanaged add-instances shop --instances=h01',
		},
		docs: [
			'https://cloud.google.com/sdk/gcloud/reference/compute/target-pools/remove-instances',
			'https://cloud.google.com/sdk/gcloud/reference/compute/instance-groups/unmanaged/remove-instances',
		],
	},
	{
		pair: 'the OpenStack pool',
		module: ['lb_member', 'os_member'],
		arguments: {out: {state: 'absent'}, back: {state: ['present', null]}},
		which: 'pool',
		host: 'name',
		alone: 'neither',
		example: {out: {state: 'absent'}, back: {state: 'present'}},
		docs: github('openstack/ansible-collections-openstack', 'plugins/modules/lb_member.py'),
	},
	{
		pair: 'keepalived',
		module: 'copy',
		arguments: {out: {dest: '*keepalived*', content: 1}, back: {dest: '*keepalived*', content: 0}},
		alone: 'neither',
		example: {
			out: {dest: '/etc/keepalived/track', content: '1'},
			back: {dest: '/etc/keepalived/track', content: '0'},
		},
		docs: github('acassen/keepalived', 'doc/man/man5/keepalived.conf.5.in'),
	},
	{
		pair: 'the conftool pool',
		command: {
			out: ['depool', 'confctl depool', 'confctl ... set/pooled=no*'],
			back: ['pool', 'confctl pool', 'confctl ... set/pooled=yes*'],
		},
		example: {out: 'depool', back: 'confctl select name=h01 set/pooled=yes'},
		docs: github(
			'wikimedia/operations-puppet',
			'modules/conftool/files/conftool-simple-command.sh',
			'0af17d7b16',
		),
	},
	{
		pair: 'the Patroni replicas',
		module: ['replace', 'lineinfile'],
		arguments: {
			out: {'replace|line': 'noloadbalance true'},
			back: {'replace|line': 'noloadbalance false'},
		},
		alone: 'neither',
		example: {out: {replace: 'noloadbalance: true'}, back: {replace: 'noloadbalance: false'}},
		docs: github('patroni/patroni', 'docs/rest_api.rst'),
	},
];
