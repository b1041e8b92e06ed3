package reports

// Setup is how a job's runtime will run it, inherited settings included. What is not known is left out.
type Setup struct {
	Agent     string `json:"agent,omitempty"`
	Workspace string `json:"workspace,omitempty"`
	Model     string `json:"model,omitempty"`
	// ModelFrom names the setting that the model is inherited from. It is empty if the job names its own.
	ModelFrom        string `json:"model_from,omitempty"`
	TimeLimitSeconds int    `json:"time_limit_seconds,omitzero"`
	Delivery         string `json:"delivery,omitempty"`
}

// Diagnosis is the kind of cause behind failing runs.
type Diagnosis string

// The diagnoses.
const (
	TimedOut       Diagnosis = "time-out"
	DeliveryFailed Diagnosis = "delivery"
	LoginFailed    Diagnosis = "login"
	QuotaSpent     Diagnosis = "quota"
	ModelFailed    Diagnosis = "model"
	ScriptFailed   Diagnosis = "script"
	Undiagnosed    Diagnosis = "unknown"
)

// Usage is what a job's runtime recorded of its runs in the last seven days.
type Usage struct {
	Runs int `json:"runs"`
	// Tokens counts input, cached input and output. It and the rest are left out where the runtime records none.
	Tokens          int64 `json:"tokens,omitzero"`
	DurationSeconds int64 `json:"duration_seconds,omitzero"`
	LongestSeconds  int64 `json:"longest_seconds,omitzero"`
	// CostUSD is the runtime's own estimate.
	CostUSD float64 `json:"cost_usd,omitzero"`
}
