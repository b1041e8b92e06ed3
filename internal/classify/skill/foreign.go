package skill

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// The lexicon splits only English into words, so the commonest words of other scripts are sought as substrings.
var (
	foreignTopics = []struct {
		topic topic
		words []string
	}{
		{analysis, strings.Fields("分析 审查 审核 评估 检查 调研 总结 复盘 レビュー 評価 분석 검토 анализ проверк аудит")},
		{generation, strings.Fields("生成 撰写 写作 创作 制作 起草 作成 생성 작성 генерац создани разработк написа")},
		{diagnosis, strings.Fields("排查 诊断 调试 根因 デバッグ 진단 디버깅 диагност отладк")},
		{integration, strings.Fields("查询 管理 发送 搜索 获取 下载 上传 接口 検索 取得 조회 검색 поиск отправ")},
		{orchestration, strings.Fields("协调 编排 调度 部署 同步 子代理 デプロイ 배포 оркестр деплой")},
		{knowledge, strings.Fields("规范 指南 最佳实践 原则 ガイド 規約 가이드 규칙 правила руководств")},
	}
	foreignRoles = []struct {
		role  role
		words []string
	}{
		{example, strings.Fields("示例 模板 使用例 예시 Пример")},
		{aside, strings.Fields("安装 配置 前置 排查 セットアップ 설치 Установка")},
		{procedure, strings.Fields("流程 步骤 工作流 手順 ワークフロー 절차 Шаги Процесс Алгоритм")},
	}
)

func hasForeignLetters(text string) bool {
	return strings.ContainsFunc(text, func(r rune) bool { return r >= utf8.RuneSelf && unicode.IsLetter(r) })
}

func foreignRole(title string) role {
	for _, known := range foreignRoles {
		if slices.ContainsFunc(known.words, func(word string) bool { return strings.Contains(title, word) }) {
			return known.role
		}
	}
	return plain
}

func (d *document) scanForeign(summary string) {
	summary = strings.ToLower(summary)
	for _, known := range foreignTopics {
		t, weight := &d.tallies[known.topic], 2.0
		for _, word := range known.words {
			if strings.Contains(summary, word) {
				t.weight[inSummary], t.quotes = t.weight[inSummary]+weight, append(t.quotes, word)
				weight /= 2
			}
		}
	}
}
